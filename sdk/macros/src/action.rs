//! `#[action]`: a constant that describes a function and can call it.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::punctuated::Punctuated;
use syn::{Error, FnArg, Ident, ItemFn, LitStr, Result, Token, parenthesized};

#[derive(Default)]
pub struct Options {
    names: Vec<String>,
    effects: Vec<Ident>,
    optional: Vec<Ident>,
    features: Vec<LitStr>,
    destructive: bool,
    idempotent: bool,
}

impl Options {
    pub fn read(&mut self, meta: &ParseNestedMeta) -> Result<()> {
        match meta.path.require_ident()?.to_string().as_str() {
            "names" => self.names = list::<LitStr>(meta)?.iter().map(LitStr::value).collect(),
            "effects" => self.effects = list(meta)?,
            "optional" => self.optional = list(meta)?,
            "features" => self.features = list(meta)?,
            "destructive" => self.destructive = true,
            "idempotent" => self.idempotent = true,
            _ => {
                return Err(
                    meta.error("expected `effects`, `optional`, `features`, `names`, `destructive` or `idempotent`")
                );
            }
        }
        Ok(())
    }
}

fn list<T: syn::parse::Parse>(meta: &ParseNestedMeta) -> Result<Vec<T>> {
    let content;
    parenthesized!(content in meta.input);
    Ok(Punctuated::<T, Token![,]>::parse_terminated(&content)?.into_iter().collect())
}

pub fn expand(options: &Options, function: &ItemFn) -> Result<TokenStream> {
    let Options { effects, optional, features, destructive, idempotent, .. } = options;
    let (name, visibility) = (&function.sig.ident, &function.vis);
    let description = crate::description(&function.attrs);
    if description.is_empty() {
        return Err(Error::new_spanned(
            name,
            "an action needs a doc comment: it is the help that users and models read",
        ));
    }
    let (input, argument) = match function.sig.inputs.iter().collect::<Vec<_>>()[..] {
        [] => (quote!(&::adtbox_sdk::declare::Shape::Object(&[])), quote!()),
        [FnArg::Typed(parameter)] => {
            let parameter = &parameter.ty;
            (
                quote!(<#parameter as ::adtbox_sdk::declare::Argument>::SHAPE),
                quote!(::adtbox_sdk::declare::read(_arguments)?),
            )
        }
        _ => return Err(Error::new_spanned(&function.sig, "an action takes one `#[arguments]` struct, or nothing")),
    };
    let own_name = name.unraw().to_string();
    let constant = format_ident!("{}", own_name.to_uppercase());
    let names = if options.names.is_empty() { &[own_name][..] } else { &options.names };
    Ok(quote! {
        #function

        #[doc = #description]
        #visibility const #constant: ::adtbox_sdk::declare::Action = ::adtbox_sdk::declare::Action {
            names: &[#(#names),*],
            description: #description,
            effects: &[#(::adtbox_sdk::declare::effect::#effects),*],
            optional_effects: &[#(::adtbox_sdk::declare::effect::#optional),*],
            features: &[#(#features),*],
            destructive: #destructive,
            idempotent: #idempotent,
            input: #input,
            run: |_arguments| #name(#argument),
        };
    })
}
