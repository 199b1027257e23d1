//! A calculator for reverse Polish notation: enums with payloads, bytes, slices and iterators, on a GPU.
#![no_std]

use unpoint::prelude::*;

pub const WORKGROUP_SIZE: u32 = 64;

/// An expression in `x`, padded with spaces.
pub type Formula = [u8; 32];

enum Token {
    Number(i32),
    Operator(fn(i32, i32) -> Option<i32>),
}

fn token(word: &[u8], x: i32) -> Option<Token> {
    Some(match word {
        b"x" => Token::Number(x),
        b"+" => Token::Operator(i32::checked_add),
        b"-" => Token::Operator(i32::checked_sub),
        b"*" => Token::Operator(i32::checked_mul),
        b"/" => Token::Operator(i32::checked_div),
        digits => Token::Number(core::str::from_utf8(digits).ok()?.parse().ok()?),
    })
}

fn evaluate(formula: &Formula, x: i32) -> Option<i32> {
    let (mut stack, mut depth) = ([0; 8], 0);
    for word in formula.split(|&byte| byte == b' ').filter(|word| !word.is_empty()) {
        let value = match token(word, x)? {
            Token::Number(value) => value,
            Token::Operator(apply) => {
                let &[left, right] = stack[..depth].last_chunk()?;
                depth -= 2;
                apply(left, right)?
            }
        };
        *stack.get_mut(depth)? = value;
        depth += 1;
    }
    stack[..depth].last().copied()
}

/// Element `x` of `results` becomes the formula's value there, or -1 if it has none.
#[kernel(workgroup_size(WORKGROUP_SIZE))]
pub fn tabulate(results: &mut [i32], formula: &Formula) {
    let x = global_id().x;
    if let Some(result) = results.get_mut(x as usize) {
        *result = evaluate(formula, x as i32).unwrap_or(-1);
    }
}
