//! Expands simple `macro_rules!`, because a wrapper may be one.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use rustc_hash::FxHashMap;
use syn::Macro;

use super::attributes;
use crate::ir::{Included, Name};

/// A rule whose matcher is `$name:kind` between commas, after any words. The last may repeat.
pub struct Rule {
    words: Vec<String>,
    names: Vec<String>,
    repeats: bool,
    body: TokenStream,
}

fn is_sign(token: &TokenTree, sign: char) -> bool {
    matches!(token, TokenTree::Punct(found) if found.as_char() == sign)
}

fn between_commas(tokens: TokenStream) -> Vec<Vec<TokenTree>> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    tokens
        .split(|token| is_sign(token, ','))
        .filter(|part| !part.is_empty())
        .map(<[_]>::to_vec)
        .collect()
}

impl Rule {
    pub fn all(definition: TokenStream) -> Vec<Self> {
        let groups = definition.into_iter().filter_map(|token| {
            if let TokenTree::Group(group) = token { Some(group.stream()) } else { None }
        });
        groups
            .collect::<Vec<_>>()
            .chunks_exact(2)
            .filter_map(|rule| Self::new(rule[0].clone(), rule[1].clone()))
            .collect()
    }

    fn new(matcher: TokenStream, body: TokenStream) -> Option<Self> {
        let is_word = |token: &TokenTree| !is_sign(token, '$');
        let words =
            matcher.clone().into_iter().take_while(is_word).map(|word| word.to_string()).collect();
        let mut rule = Self { words, names: Vec::new(), repeats: false, body };
        for part in between_commas(matcher.into_iter().skip_while(is_word).collect()) {
            match &part[..] {
                [sign, TokenTree::Ident(name), ..] if is_sign(sign, '$') => {
                    rule.names.push(name.to_string());
                }
                [_, TokenTree::Group(inner), ..] => {
                    rule.names.push(inner.stream().into_iter().nth(1)?.to_string());
                    rule.repeats = true;
                }
                [sign] if is_sign(sign, '*') || is_sign(sign, '+') => {}
                _ => return None,
            }
        }
        Some(rule)
    }

    /// The body as a block that stands at `place`, if the arguments fit.
    pub fn expand(&self, arguments: TokenStream, place: Span) -> Option<TokenStream> {
        let mut arguments = arguments.into_iter();
        for word in &self.words {
            arguments.next().filter(|given| given.to_string() == *word)?;
        }
        let arguments: TokenStream = arguments.collect();
        let mut values: Vec<TokenStream> =
            between_commas(arguments.clone()).into_iter().map(FromIterator::from_iter).collect();
        if self.repeats {
            let mut commas = self.names.len() - 1;
            values.truncate(commas);
            let rest = arguments.into_iter().skip_while(|token| {
                let is_before = commas > 0;
                commas -= usize::from(is_before && is_sign(token, ','));
                is_before
            });
            values.push(rest.collect());
        }
        let body = (values.len() == self.names.len())
            .then(|| self.substituted(self.body.clone(), &values, place))?;
        Some(TokenTree::Group(Group::new(Delimiter::Brace, body)).into())
    }

    fn substituted(&self, body: TokenStream, values: &[TokenStream], place: Span) -> TokenStream {
        let (mut done, mut tokens) = (TokenStream::new(), body.into_iter().peekable());
        while let Some(token) = tokens.next() {
            match (tokens.next_if(|_| is_sign(&token, '$')), token) {
                (Some(TokenTree::Ident(name)), _) => {
                    match self.names.iter().position(|own| name == own) {
                        Some(index) => done.extend(values[index].clone()),
                        None => done.extend([TokenTree::Ident(Ident::new("crate", place))]),
                    }
                }
                (Some(TokenTree::Group(repeated)), _) => {
                    done.extend(self.substituted(repeated.stream(), values, place));
                    tokens.find(|sign| is_sign(sign, '*') || is_sign(sign, '+'));
                }
                (_, TokenTree::Group(group)) => {
                    let inner = self.substituted(group.stream(), values, place);
                    done.extend([TokenTree::Group(Group::new(group.delimiter(), inner))]);
                }
                (_, mut token) => {
                    token.set_span(place);
                    done.extend([token]);
                }
            }
        }
        done
    }
}

/// The file that an `include!` names.
pub fn included(call: &Macro) -> Option<Included> {
    let parts = call.path.is_ident("include").then(|| attributes::strings(call.tokens.clone()))?;
    match &parts[..] {
        [file] => Some(Included::File(file.clone())),
        [folder, file] if folder == "OUT_DIR" => {
            Some(Included::Catalog(file.trim_start_matches('/').strip_suffix(".rs")?.to_owned()))
        }
        _ => None,
    }
}

/// The text of each macro's rules, since tokens cannot pass between threads.
pub type Macros = FxHashMap<Name, String>;

/// The macros that a file defines.
pub fn macros_in(text: &str) -> Macros {
    let tokens = text.contains("macro_rules!").then(|| text.parse::<TokenStream>().ok()).flatten();
    let (mut found, mut pending) = (Macros::default(), Vec::from_iter(tokens));
    while let Some(tokens) = pending.pop().map(Vec::from_iter) {
        for (index, token) in tokens.iter().enumerate() {
            match (token, &tokens[index + 1..]) {
                (
                    TokenTree::Ident(word),
                    [_, TokenTree::Ident(name), TokenTree::Group(rules), ..],
                ) if word == "macro_rules" => {
                    found.insert(name.to_string().into(), rules.stream().to_string());
                }
                (TokenTree::Group(group), _) => pending.push(group.stream()),
                _ => {}
            }
        }
    }
    found
}

/// Every word in `tokens`, at any depth.
pub fn words_in(tokens: TokenStream) -> Vec<Name> {
    let inside = |token| match token {
        TokenTree::Group(group) => words_in(group.stream()),
        TokenTree::Ident(word) => vec![word.to_string().into()],
        _ => Vec::new(),
    };
    tokens.into_iter().flat_map(inside).collect()
}
