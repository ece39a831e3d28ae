//! `#[arguments]`: a parser and a schema from one type.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Attribute, Data, DeriveInput, Error, Field, Ident, Lit, LitInt, LitStr, Result, parse_quote};

pub fn expand(mut item: DeriveInput) -> Result<TokenStream> {
    let shape = match &mut item.data {
        Data::Struct(data) => {
            let groups = data.fields.iter_mut().map(describe_group).collect::<Result<Vec<_>>>()?;
            quote!(Object({
                use ::adtbox_sdk::declare::Field;
                const GROUPS: &[&[Field]] = &[#(#groups),*];
                const FIELDS: [Field; Field::count(GROUPS)] = Field::joined(GROUPS);
                &FIELDS
            }))
        }
        Data::Enum(data) => {
            let choices = data.variants.iter_mut().map(|variant| {
                let usual = snake_case(&variant.ident.to_string());
                Options::take(&mut variant.attrs, usual).map(|options| options.name)
            });
            let choices = choices.collect::<Result<Vec<_>>>()?;
            quote!(Choice(&[#(#choices),*]))
        }
        Data::Union(_) => return Err(Error::new_spanned(&item.ident, "arguments are a struct or an enum")),
    };
    let name = &item.ident;
    Ok(quote! {
        #[derive(::adtbox_sdk::serde::Deserialize)]
        #[serde(crate = "::adtbox_sdk::serde")]
        #item

        impl ::adtbox_sdk::declare::Argument for #name {
            const SHAPE: &'static ::adtbox_sdk::declare::Shape = &::adtbox_sdk::declare::Shape::#shape;
        }
    })
}

/// The field alone or, with `#[arg(flatten)]`, the fields of its type.
fn describe_group(field: &mut Field) -> Result<TokenStream> {
    let flattens =
        |it: &mut Attribute| it.path().is_ident("arg") && it.parse_args::<Ident>().is_ok_and(|it| it == "flatten");
    if field.attrs.extract_if(.., flattens).count() == 0 {
        return describe_field(field).map(|field| quote!(&[#field]));
    }
    field.attrs.push(parse_quote!(#[serde(flatten)]));
    let field_type = &field.ty;
    Ok(quote!(<#field_type as ::adtbox_sdk::declare::Argument>::SHAPE.fields()))
}

fn describe_field(field: &mut Field) -> Result<TokenStream> {
    let ident = field.ident.as_ref().ok_or_else(|| Error::new_spanned(&field.ty, "an argument needs a name"))?;
    let usual = camel_case(&ident.unraw().to_string());
    let Options { name, default, minimum, maximum } = Options::take(&mut field.attrs, usual)?;
    let description = crate::description(&field.attrs);
    let field_type = &field.ty;
    let default = match default {
        None => quote!(None),
        Some(Lit::Str(text)) => quote!(Some(::adtbox_sdk::declare::Literal::Text(#text))),
        Some(Lit::Bool(value)) => quote!(Some(::adtbox_sdk::declare::Literal::Boolean(#value))),
        Some(Lit::Int(value)) => quote!(Some(::adtbox_sdk::declare::Literal::Integer(#value))),
        Some(other) => return Err(Error::new_spanned(other, "a default is a string, an integer or a boolean")),
    };
    let [minimum, maximum] = [minimum, maximum].map(|bound| bound.map_or(quote!(None), |bound| quote!(Some(#bound))));
    Ok(quote! {
        ::adtbox_sdk::declare::Field {
            name: #name,
            description: #description,
            shape: <#field_type as ::adtbox_sdk::declare::Argument>::SHAPE,
            optional: <#field_type as ::adtbox_sdk::declare::Argument>::OPTIONAL,
            default: #default,
            minimum: #minimum,
            maximum: #maximum,
        }
    })
}

struct Options {
    name: String,
    default: Option<Lit>,
    minimum: Option<LitInt>,
    maximum: Option<LitInt>,
}

impl Options {
    /// Replaces `#[arg(..)]` by the serde attribute that gives the same name.
    fn take(attributes: &mut Vec<Attribute>, usual_name: String) -> Result<Self> {
        let mut options = Self { name: usual_name, default: None, minimum: None, maximum: None };
        for attribute in attributes.extract_if(.., |attribute| attribute.path().is_ident("arg")) {
            attribute.parse_nested_meta(|meta| {
                match meta.path.require_ident()?.to_string().as_str() {
                    "rename" => options.name = meta.value()?.parse::<LitStr>()?.value(),
                    "default" => options.default = Some(meta.value()?.parse()?),
                    "min" => options.minimum = Some(meta.value()?.parse()?),
                    "max" => options.maximum = Some(meta.value()?.parse()?),
                    _ => return Err(meta.error("expected `rename`, `default`, `min` or `max`")),
                }
                Ok(())
            })?;
        }
        let name = &options.name;
        attributes.push(parse_quote!(#[serde(rename = #name)]));
        Ok(options)
    }
}

fn camel_case(snake: &str) -> String {
    let mut words = snake.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |mut camel, word| {
        let mut letters = word.chars();
        camel.extend(letters.next().map(|initial| initial.to_ascii_uppercase()).into_iter().chain(letters));
        camel
    })
}

fn snake_case(pascal: &str) -> String {
    let letters = pascal.chars().enumerate().flat_map(|(at, letter)| {
        (at > 0 && letter.is_ascii_uppercase()).then_some('_').into_iter().chain([letter.to_ascii_lowercase()])
    });
    letters.collect()
}
