//! Asks one broker after another about some topics, until one answers.

use std::time::{Duration, Instant};

use super::native::{EventQueue, TopicDescription, TopicsRequest};
use crate::base::{Error, Result};

/// How long a broker has to answer one question.
pub const PATIENCE: Duration = Duration::from_secs(5);
/// How long a broker has before the next is asked too.
const TURN: Duration = Duration::from_millis(500);

/// A question that goes on being asked for as long as [`Inquiry::answer`] is called.
pub struct Inquiry {
    request: TopicsRequest,
    turns: usize,
    /// When it was last sent, and whether any broker was known then.
    last_sent: Option<(Instant, bool)>,
}

impl Inquiry {
    pub fn new(client: &EventQueue, topics: &[String]) -> Result<Self> {
        let request = TopicsRequest::new(client, topics);
        let request = request.ok_or_else(|| Error::usage("a topic's name cannot hold a NUL"))?;
        Ok(Self { request, turns: 0, last_sent: None })
    }

    /// The topics in the order asked for, each with its own error if it has one.
    pub fn answer(&mut self, timeout: Duration) -> Option<Vec<TopicDescription>> {
        let brokers = self.request.brokers();
        // A question to nobody in particular at least has the client connect, and learn of brokers.
        let broker = self.turns.checked_rem(brokers.len()).map(|turn| brokers[turn]);
        let is_due = |(time, was_known): (Instant, bool)| {
            time.elapsed() > TURN || (broker.is_some() && !was_known)
        };
        if self.last_sent.is_none_or(is_due) {
            self.request.send(broker, PATIENCE);
            self.last_sent = Some((Instant::now(), broker.is_some()));
            self.turns += usize::from(broker.is_some());
        }
        self.request.answer(timeout)?.ok()
    }
}
