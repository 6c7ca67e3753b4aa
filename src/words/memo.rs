//! Remembers what a slow function made of short strings. Text repeats its words.

use foldhash::HashMap;

#[derive(Clone, Default)]
pub struct Memo {
    known: HashMap<Box<[u8]>, u32>,
    answers: Vec<Box<[u8]>>,
    unremembered: String,
}

impl Memo {
    /// Longer strings, such as Chinese sentences, seldom come twice.
    const LONGEST: usize = 48;
    const MOST: usize = 1 << 17;

    pub fn recall(&mut self, input: &[u8], work: impl Fn(&str) -> String) -> &[u8] {
        let work = || work(&String::from_utf8_lossy(input));
        if input.len() > Self::LONGEST {
            self.unremembered = work();
            return self.unremembered.as_bytes();
        }
        if let Some(&index) = self.known.get(input) {
            return &self.answers[index as usize];
        }
        if self.answers.len() == Self::MOST {
            self.known.clear();
            self.answers.clear();
        }
        let index = self.answers.len();
        self.known.insert(input.into(), index as u32);
        self.answers.push(work().into_bytes().into());
        &self.answers[index]
    }
}
