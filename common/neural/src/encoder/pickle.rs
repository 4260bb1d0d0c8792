//! As much of Python's pickle as PyTorch uses for weights. It is read as data: a call is recorded
//! if it builds a tensor or a dictionary, and any other is refused.

use std::collections::HashMap;

use super::{Error, damaged};

/// A thousand tensors take about 20,000.
const MOST_STEPS: usize = 1_000_000;

/// Values name each other by their places in the [`Pickle`].
pub(super) enum Value<'a> {
    Number(usize),
    Text(&'a str),
    /// A class or a function, without its module.
    Name(&'a str),
    /// A tuple, a list, or a dictionary's keys and values in turn.
    Items(Vec<usize>),
    /// The arguments that rebuild one.
    Tensor(usize),
    Other,
}

#[derive(Default)]
pub(super) struct Pickle<'a> {
    pub values: Vec<Value<'a>>,
    stack: Vec<usize>,
    marks: Vec<usize>,
    memo: HashMap<usize, usize>,
}

impl<'a> Pickle<'a> {
    /// Takes one pickle from the front of `bytes`, and gives the place of its value too.
    pub fn read(bytes: &mut &'a [u8]) -> Result<(Self, usize), Error> {
        let mut pickle = Self::default();
        let broken = || damaged("it is cut off, or is no file of weights");
        for _ in 0..MOST_STEPS {
            match *bytes.split_off_first().ok_or_else(broken)? {
                b'.' => {
                    return pickle
                        .stack
                        .pop()
                        .map(|root| (pickle, root))
                        .ok_or_else(broken);
                }
                b'c' => {
                    let (module, name) = line(bytes).zip(line(bytes)).ok_or_else(broken)?;
                    if !is_data(module, name) {
                        return Err(Error::Unsupported(format!(
                            "it asks for the code {module}.{name}, and only plain weights are read"
                        )));
                    }
                    pickle.push(Value::Name(name));
                }
                code => pickle.step(code, bytes).ok_or_else(broken)?,
            }
        }
        Err(broken())
    }

    pub fn items(&self, place: usize) -> Option<&[usize]> {
        match &self.values[place] {
            Value::Items(items) => Some(items),
            _ => None,
        }
    }

    pub fn number(&self, place: usize) -> Option<usize> {
        match self.values[place] {
            Value::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn text(&self, place: usize) -> Option<&'a str> {
        match self.values[place] {
            Value::Text(text) | Value::Name(text) => Some(text),
            _ => None,
        }
    }

    fn push(&mut self, value: Value<'a>) {
        self.stack.push(self.values.len());
        self.values.push(value);
    }

    /// The top `count` of the stack, or all above the last mark.
    fn pop(&mut self, count: Option<u8>) -> Option<Vec<usize>> {
        let start = match count {
            Some(count) => self.stack.len().checked_sub(count.into())?,
            None => self.marks.pop()?,
        };
        (start <= self.stack.len()).then(|| self.stack.split_off(start))
    }

    fn extend(&mut self, count: Option<u8>) -> Option<()> {
        let more = self.pop(count)?;
        let Value::Items(items) = &mut self.values[*self.stack.last()?] else {
            return None;
        };
        items.extend(more);
        Some(())
    }

    fn step(&mut self, code: u8, bytes: &mut &'a [u8]) -> Option<()> {
        let width = match code {
            0x80 | 0x8a | b'K' | b'U' | b'q' | b'h' => 1,
            b'M' => 2,
            b'J' | b'X' | b'T' | b'r' | b'j' => 4,
            _ => 0,
        };
        let digits = bytes.split_off(..width)?.iter().rev();
        let argument = digits.fold(0, |number, &byte| number << 8 | usize::from(byte));
        match code {
            // The protocol's number, and a persistent id, which is left as the tuple that it is.
            0x80 | b'Q' => {}
            b'(' => self.marks.push(self.stack.len()),
            b'K' | b'M' | b'J' => self.push(Value::Number(argument)),
            b'X' | b'T' | b'U' => {
                self.push(Value::Text(
                    str::from_utf8(bytes.split_off(..argument)?).ok()?,
                ));
            }
            // None, True, False and a long integer.
            b'N' | 0x88..=0x8a => {
                bytes.split_off(..argument)?;
                self.push(Value::Other);
            }
            b')' | b']' | b'}' => self.push(Value::Items(Vec::new())),
            b't' | 0x85..=0x87 => {
                let items = self.pop(code.checked_sub(0x84))?;
                self.push(Value::Items(items));
            }
            b'a' => self.extend(Some(1))?,
            b's' => self.extend(Some(2))?,
            b'e' | b'u' => self.extend(None)?,
            b'q' | b'r' => drop(self.memo.insert(argument, *self.stack.last()?)),
            b'h' | b'j' => self.stack.push(*self.memo.get(&argument)?),
            // An object's attributes, which say nothing of weights.
            b'b' => drop(self.stack.pop()?),
            b'R' => {
                let (arguments, function) = (self.stack.pop()?, self.stack.pop()?);
                match self.text(function)? {
                    "OrderedDict" => self.push(Value::Items(Vec::new())),
                    "_rebuild_tensor_v2" => self.push(Value::Tensor(arguments)),
                    "_rebuild_parameter" => self.stack.push(*self.items(arguments)?.first()?),
                    _ => return None,
                }
            }
            _ => return None,
        }
        Some(())
    }
}

fn is_data(module: &str, name: &str) -> bool {
    match module {
        "collections" => name == "OrderedDict",
        "torch._utils" => matches!(name, "_rebuild_tensor_v2" | "_rebuild_parameter"),
        _ => module == "torch" && name.ends_with("Storage"),
    }
}

fn line<'a>(bytes: &mut &'a [u8]) -> Option<&'a str> {
    let length = bytes.iter().take(200).position(|&byte| byte == b'\n')?;
    str::from_utf8(&bytes.split_off(..=length)?[..length]).ok()
}
