//! The functions of times. A time travels through an expression as its text.

use jiff::Timestamp;
use jiff::fmt::strtime::{self, BrokenDownTime};
use jiff::tz::TimeZone;

use crate::tuple::Kind;
use crate::value::number::Decimal;
use crate::value::time::TimeFormat;

/// The zone is that of a time with no offset, and the one in which `strftime` writes.
#[derive(Clone)]
pub enum TimeFunction {
    Parse(TimeFormat, TimeZone),
    Format(String, TimeZone),
    Epoch,
}

impl TimeFunction {
    /// `strftime`, if any time can be written in this format.
    pub fn formatting(format: &str, zone: TimeZone) -> Result<Self, String> {
        if !format.contains('%') {
            return Err("give a strftime format, such as '%Y-%m'".to_owned());
        }
        let sample = Timestamp::UNIX_EPOCH.to_zoned_datetime(zone.clone());
        strtime::format(format, &sample).map_err(|error| error.to_string())?;
        Ok(Self::Format(format.to_owned(), zone))
    }

    pub fn kind(&self) -> Kind {
        if let Self::Epoch = self { Kind::Float } else { Kind::Text }
    }

    /// How its argument is read.
    pub fn reads(&self) -> (&TimeFormat, TimeZone) {
        match self {
            Self::Parse(format, zone) => (format, zone.clone()),
            Self::Format(_, zone) => (&TimeFormat::Usual, zone.clone()),
            Self::Epoch => (&TimeFormat::Usual, TimeZone::UTC),
        }
    }

    pub fn write(&self, time: Timestamp, out: &mut Vec<u8>) -> Result<(), jiff::Error> {
        match self {
            Self::Parse(..) => {
                jiff::fmt::temporal::DateTimePrinter::new().print_timestamp(&time, out)
            }
            Self::Format(format, zone) => {
                BrokenDownTime::from(&time.to_zoned_datetime(zone.clone())).format(format, out)
            }
            Self::Epoch => {
                Decimal::new(time.as_nanosecond(), 9).write(out);
                Ok(())
            }
        }
    }
}
