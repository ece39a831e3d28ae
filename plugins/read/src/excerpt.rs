//! Line ranges, and the cut that keeps a result small enough for an MCP client to accept.

use adtbox_sdk::{Error, Output, Result, Setting, code, context};
use serde_json::Value;

const LIMIT: &str = "mcp_bytes";
pub const SETTING: Setting =
    Setting::new(LIMIT, "Over MCP, a source is cut after this many bytes. 0 gives it whole.").default("80000");

/// Both count from 1, and both are included.
#[derive(Clone, Copy)]
pub struct Lines {
    from: usize,
    to: usize,
    are_given: bool,
}

/// Less than the whole of a text.
pub struct Excerpt<'a> {
    text: &'a str,
    from: usize,
    to: usize,
    total: usize,
    was_asked_for: bool,
    cut: Option<Cut>,
}

#[derive(Clone, Copy, PartialEq)]
enum Cut {
    AfterLine,
    /// The first line alone is over the limit, as in minified JavaScript.
    WithinLine,
}

impl Lines {
    /// Models fill unused numbers with 0, which is no line.
    pub fn new(from: Option<u32>, to: Option<u32>) -> Self {
        let [from, to] = [from, to].map(|line| line.filter(|line| *line > 0).map(|line| line as usize));
        Self { from: from.unwrap_or(1), to: to.unwrap_or(usize::MAX), are_given: from.or(to).is_some() }
    }

    pub fn are_given(self) -> bool {
        self.are_given
    }

    pub fn contains(self, line: usize) -> bool {
        (self.from..=self.to).contains(&line)
    }

    pub fn within_method(self, from: usize, to: usize) -> Result<Self> {
        if self.from > to || self.to < from {
            return Err(Error::invalid_argument("`fromLine` and `toLine` select no line of the method")
                .with_hint(format!("it is on lines {from} to {to}")));
        }
        Ok(Self { from: self.from.max(from), to: self.to.min(to), ..self })
    }

    /// For the heading of a search.
    pub fn as_place(self) -> String {
        match self.to {
            _ if !self.are_given => String::new(),
            usize::MAX => format!(" from line {} on", self.from),
            to => format!(" in lines {} to {to}", self.from),
        }
    }

    /// These lines of `text`. The data is `identity` with the text as `source`.
    pub fn show(self, text: &str, mut identity: Value) -> Result<Output> {
        match self.select(text)? {
            Some(excerpt) => excerpt.output(identity),
            None if !context::wants_data() => Ok(Output::text(text)),
            None => {
                identity["source"] = text.into();
                Output::text(text).with_data(&identity)
            }
        }
    }

    /// Nothing if the whole text is wanted and may be given.
    pub fn select(self, text: &str) -> Result<Option<Excerpt<'_>>> {
        self.select_up_to(text, byte_limit()?)
    }

    fn select_up_to(self, text: &str, limit: usize) -> Result<Option<Excerpt<'_>>> {
        if !self.are_given && self.to == usize::MAX && text.len() <= limit {
            return Ok(None);
        }
        let (from, total) = (self.from, text.lines().count());
        if from > self.to.min(total.max(1)) {
            return Err(Error::invalid_argument("`fromLine` and `toLine` select no line")
                .with_hint(format!("the text has {total} lines, and `fromLine` must not be after `toLine`")));
        }
        let length_of = |text: &str, lines: usize| text.split_inclusive('\n').take(lines).map(str::len).sum::<usize>();
        let rest = &text[length_of(text, from - 1)..];
        let wanted = &rest[..length_of(rest, self.to - (from - 1))];
        let wanted = wanted.strip_suffix('\n').unwrap_or(wanted);
        let (text, cut) = match wanted.as_bytes().get(..=limit).map(|head| head.iter().rposition(|it| *it == b'\n')) {
            None => (wanted, None),
            Some(Some(end)) => (&wanted[..end], Some(Cut::AfterLine)),
            Some(None) => (&wanted[..wanted.floor_char_boundary(limit)], Some(Cut::WithinLine)),
        };
        let to = (from + text.matches('\n').count()).min(total);
        Ok(Some(Excerpt { text, from, to, total, was_asked_for: self.are_given, cut }))
    }
}

impl Excerpt<'_> {
    pub fn output(self, mut data: Value) -> Result<Output> {
        let Self { text, from, to, total, was_asked_for, cut } = self;
        let next = (cut.is_some() && to < total).then_some(to + 1);
        let onward = next.map(|next| format!(" Continue with fromLine={next}.")).unwrap_or_default();
        let ending = cut.map(|cut| match cut {
            Cut::AfterLine => format!("Cut after line {to} of {total}.{onward}"),
            Cut::WithinLine => {
                format!("Cut within line {to} of {total}; only the command line gives it whole.{onward}")
            }
        });
        let note = match &ending {
            Some(ending) => Some(format!("{ending} Never write a cut source back; edit one method instead.")),
            None => was_asked_for.then(|| format!("These are lines {from} to {to} of {total}.")),
        };
        data["source"] = text.into();
        for (key, line) in [("fromLine", from), ("toLine", to), ("totalLines", total)]
            .into_iter()
            .chain(next.map(|it| ("nextLine", it)))
        {
            data[key] = line.into();
        }
        data["truncated"] = cut.is_some().into();
        // The last line is no valid source, so a copy that is written back does not compile.
        let text = ending.map_or_else(|| text.to_owned(), |ending| format!("{text}\n[{ending}]"));
        Output::text(text).with_notes(note).with_data(&data)
    }
}

fn byte_limit() -> Result<usize> {
    match context::setting(LIMIT).filter(|_| context::answers_model()).map(|it| it.trim().parse()) {
        None | Some(Ok(0)) => Ok(usize::MAX),
        Some(Ok(limit)) => Ok(limit),
        Some(Err(_)) => Err(Error::new(code::CONFIG_ERROR, "ADTBOX_PLUGIN_READ__MCP_BYTES must be a number of bytes")),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(21), ..ProptestConfig::default() })]

        #[test]
        fn following_each_cut_gives_every_line_once(text in "([aä€ ]{0,5}\n){0,20}[aä€]{0,5}", limit in 15..40_usize) {
            let (mut pieces, mut from) = (Vec::new(), 1);
            loop {
                let excerpt = Lines::new(Some(from), None).select_up_to(&text, limit).unwrap().unwrap();
                prop_assert!(excerpt.text.len() <= limit);
                pieces.push(excerpt.text);
                if excerpt.cut.is_none() {
                    break;
                }
                from = excerpt.to as u32 + 1;
            }
            prop_assert_eq!(pieces.join("\n"), text.strip_suffix('\n').unwrap_or(&text));
        }

        #[test]
        fn no_range_or_limit_panics(text in "[a€\n]{0,12}", from: Option<u8>, to: Option<u8>, limit in 1..20_usize) {
            let lines = Lines::new(from.map(|it| u32::from(it % 8)), to.map(|it| u32::from(it % 8)));
            if let Ok(Some(excerpt)) = lines.select_up_to(&text, limit) {
                prop_assert!(excerpt.text.len() <= limit && excerpt.to <= excerpt.total);
            }
        }
    }
}
