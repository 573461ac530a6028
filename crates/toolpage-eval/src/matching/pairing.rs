//! A maximum matching between the members of an unordered group and some calls.

use super::ActualCall;
use crate::suite::ExpectedCall;

pub(super) struct Pairing<'a> {
    members: &'a [&'a ExpectedCall],
    /// For each member, the calls that it matches, in order.
    fits: Vec<Vec<usize>>,
}

/// Which member each call is.
pub(super) struct Pairs {
    pub owners: Vec<Option<usize>>,
    /// The required members that have no call.
    pub missing: Vec<usize>,
}

impl<'a> Pairing<'a> {
    pub fn new(members: &'a [&'a ExpectedCall], calls: &[ActualCall]) -> Self {
        let fitting =
            |member: &&ExpectedCall| (0..calls.len()).filter(|call| member.matches(&calls[*call])).collect();
        Self { members, fits: members.iter().map(fitting).collect() }
    }

    /// Pairs the first `count` calls. Required members go first, since one that has a call never loses it.
    pub fn of_first(&self, count: usize) -> Pairs {
        let (optional, mut missing): (Vec<_>, Vec<_>) =
            (0..self.members.len()).partition(|member| self.members[*member].optional);
        let mut owners = vec![None; count];
        missing.retain(|member| !self.pair(*member, &mut owners, &mut vec![false; count]));
        for member in optional {
            if owners.contains(&None) {
                self.pair(member, &mut owners, &mut vec![false; count]);
            }
        }
        Pairs { owners, missing }
    }

    /// Finds `member` a call, moving other members to other calls where that frees one.
    fn pair(&self, member: usize, owners: &mut [Option<usize>], tried: &mut [bool]) -> bool {
        let fits = &self.fits[member][..self.fits[member].partition_point(|call| *call < owners.len())];
        let free = fits.iter().find(|call| owners[**call].is_none()).or_else(|| {
            fits.iter().find(|&&call| {
                !std::mem::replace(&mut tried[call], true)
                    && owners[call].is_some_and(|owner| self.pair(owner, owners, tried))
            })
        });
        free.inspect(|call| owners[**call] = Some(member)).is_some()
    }
}
