//! Text into sqlparser's tree.
//!
//! The tokens are checked first. That keeps the parser to the small part of SQL that is wanted,
//! frees words such as `user` and `date` to be fields, and bounds the size of the tree.

use sqlparser::ast::Expr;
use sqlparser::dialect::{Dialect, PostgreSqlDialect, Precedence};
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Location, Token, TokenWithSpan, Tokenizer, Whitespace};

use super::mistake::Mistake;

const MOST_BYTES: usize = 100 << 10;
/// The limit on tokens other than literals and commas, of which a list after `IN` may have many.
const MOST_TOKENS: usize = 4000;
const MOST_NESTED: usize = 50;

pub const TOO_LARGE: &str = "the expression is too long or too deeply nested; compute it in steps, \
                             with several --set, or put a long list in a --lookup table";

const KEYWORDS: &[Keyword] = {
    use Keyword::*;
    &[
        AND, OR, NOT, IN, BETWEEN, LIKE, ILIKE, ESCAPE, IS, NULL, TRUE, FALSE, CASE, WHEN, THEN,
        ELSE, END,
    ]
};

#[derive(Debug)]
struct RowDialect;

impl Dialect for RowDialect {
    fn is_identifier_start(&self, c: char) -> bool {
        c.is_alphabetic() || c == '_'
    }

    fn is_identifier_part(&self, c: char) -> bool {
        c.is_alphanumeric() || c == '_'
    }

    fn is_delimited_identifier_start(&self, c: char) -> bool {
        c == '"'
    }

    fn is_reserved_for_identifier(&self, keyword: Keyword) -> bool {
        KEYWORDS.contains(&keyword)
    }

    /// DuckDB has PostgreSQL's order of operators.
    fn prec_value(&self, precedence: Precedence) -> u8 {
        PostgreSqlDialect {}.prec_value(precedence)
    }

    fn get_next_precedence(&self, parser: &Parser) -> Option<Result<u8, ParserError>> {
        let joins = parser.peek_token_ref().token == Token::StringConcat;
        joins.then(|| Ok(self.prec_value(Precedence::PgOther)))
    }
}

pub fn parse(source: &str) -> Result<Expr, Mistake> {
    let all = tokens(source)?;
    let mut parser = parser(&all);
    let parsed = parser.parse_expr();
    let next = parser.peek_token_ref();
    let problem = match (parsed, &next.token) {
        (Ok(expression), Token::EOF) => return Ok(expression),
        (Ok(_), Token::RParen) => "this bracket closes nothing".to_owned(),
        (Ok(_), _) => "an operator is missing here; write a field with blanks in its name as \
                       \"Unit price\", and text as 'text'"
            .to_owned(),
        (Err(ParserError::RecursionLimitExceeded), _) => TOO_LARGE.to_owned(),
        (Err(_), _) => return Err(misplaced(&all)),
    };
    Err(Mistake::at(next.span.start, problem))
}

fn parser(tokens: &[TokenWithSpan]) -> Parser<'static> {
    Parser::new(&RowDialect)
        .with_recursion_limit(MOST_NESTED)
        .with_tokens_with_locations(tokens.to_vec())
}

/// The token at which parsing fails. The parser gives its place only within a sentence, so it is
/// found as the first whose absence would change the error.
fn misplaced(tokens: &[TokenWithSpan]) -> Mistake {
    let error = |count: usize| parser(&tokens[..count]).parse_expr().err();
    let with_more = [tokens, &[TokenWithSpan::wrap(Token::SemiColon)]].concat();
    let whole = error(tokens.len());
    if parser(&with_more).parse_expr().err() != whole {
        return Mistake::at(Location::empty(), "the expression ends too soon");
    }
    let counts = Vec::from_iter(1..tokens.len());
    let culprit = tokens.get(counts.partition_point(|&count| error(count) != whole));
    let place = culprit.map_or(Location::empty(), |token| token.span.start);
    Mistake::at(place, "this is not expected here")
}

pub fn tokens(source: &str) -> Result<Vec<TokenWithSpan>, Mistake> {
    if source.len() > MOST_BYTES {
        return Err(Mistake::at(Location::empty(), TOO_LARGE));
    }
    let mut tokens = Tokenizer::new(&RowDialect, source)
        .tokenize_with_location()
        .map_err(|error| Mistake::at(error.location, error.message))?;
    let mut counted = 0;
    for TokenWithSpan { token, span } in &mut tokens {
        use Token::*;
        match token {
            Whitespace(
                self::Whitespace::Space | self::Whitespace::Tab | self::Whitespace::Newline,
            )
            | Number(_, false)
            | SingleQuotedString(_)
            | Comma => continue,
            Word(word) if !KEYWORDS.contains(&word.keyword) => word.keyword = Keyword::NoKeyword,
            Word(_) | LParen | RParen | Period | Plus | Minus | Mul | Div | Mod | StringConcat => {}
            Eq | DoubleEq | Neq | Lt | LtEq | Gt | GtEq => {}
            other => return Err(Mistake::at(span.start, foreign(other))),
        }
        counted += 1;
        if counted > MOST_TOKENS {
            return Err(Mistake::at(span.start, TOO_LARGE));
        }
    }
    join_percents(&mut tokens);
    Ok(tokens)
}

/// Makes one number of `50%`, where the sign follows the digits at once and no operand follows it.
fn join_percents(tokens: &mut [TokenWithSpan]) {
    for at in 1..tokens.len() {
        let mut later = tokens[at + 1..].iter().map(|it| &it.token);
        let mut is_last = || match later.find(|token| !matches!(token, Token::Whitespace(_))) {
            Some(Token::Word(word)) => {
                use Keyword::*;
                [AND, OR, IN, BETWEEN, IS, WHEN, THEN, ELSE, END].contains(&word.keyword)
            }
            Some(Token::Number(..) | Token::SingleQuotedString(_) | Token::LParen) => false,
            Some(Token::Plus | Token::Minus) => false,
            _ => true,
        };
        if tokens[at].token == Token::Mod
            && is_last()
            && let Token::Number(digits, _) = &mut tokens[at - 1].token
        {
            digits.push('%');
            tokens[at].token = Token::Whitespace(Whitespace::Space);
        }
    }
}

/// Says that a token is not in the language, with what its writer may have meant.
fn foreign(token: &Token) -> String {
    let hint = match token {
        Token::Whitespace(_) => return "an expression cannot have a comment".to_owned(),
        Token::Ampersand | Token::Overlap => "write AND",
        Token::Pipe => "write OR, or || to join text",
        Token::ExclamationMark => "write NOT",
        Token::Caret => "write pow(x, y)",
        Token::Tilde | Token::ExclamationMarkTilde => "write regexp_matches(text, 'pattern')",
        Token::DoubleColon => "a value needs no cast to be used as a number or as text",
        _ => "write a field with such a name in double quotes, and text in single quotes",
    };
    format!("this is not part of the language: {hint}")
}

/// The name before the `=` of an assignment, and the text after it.
pub fn assigned_name(source: &str) -> Option<(String, &str)> {
    let (name, rest) = match source.trim_start().strip_prefix('"') {
        Some(quoted) => {
            let mut ends = quoted.match_indices('"').step_by(2).map(|(end, _)| end);
            let end = ends.find(|&end| !quoted[end + 1..].starts_with('"'))?;
            (quoted[..end].replace("\"\"", "\""), quoted[end + 1..].trim_start().strip_prefix('=')?)
        }
        None => {
            let (name, rest) = source.split_once('=')?;
            if name.contains(['<', '>', '!', '(', '\'', '"', '+', '*', ':']) {
                return None;
            }
            (name.trim().to_owned(), rest)
        }
    };
    (!name.is_empty()).then_some((name, rest))
}
