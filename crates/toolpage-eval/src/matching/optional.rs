//! Whether some choice of optional calls gives exactly the calls that were made. Taking each as it comes is not
//! enough: it may use up a call that a later part needs.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::ActualCall;
use super::pairing::{Pairing, Pairs};
use crate::suite::{ExpectedCall, Node};

/// For each number of calls that a part can account for, one way in which it does.
type Ways<'a> = BTreeMap<usize, Vec<&'a ExpectedCall>>;

/// The expected call that each of `calls` is, if they are all that `expected` requires and nothing else.
pub(super) fn account_for<'a>(
    expected: &'a [Node],
    calls: &'a [ActualCall],
) -> Option<Vec<&'a ExpectedCall>> {
    Search { calls, known: HashMap::new() }.in_order(expected, 0).remove(&calls.len())
}

struct Search<'a> {
    calls: &'a [ActualCall],
    known: HashMap<(*const Node, usize), Rc<Ways<'a>>>,
}

fn no_calls<'a>() -> Ways<'a> {
    Ways::from([(0, Vec::new())])
}

impl<'a> Search<'a> {
    fn node(&mut self, node: &'a Node, at: usize) -> Rc<Ways<'a>> {
        let key = (std::ptr::from_ref(node), at);
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        let ways = Rc::new(match node {
            Node::Call(call) => self.paired(&[call], at),
            Node::Ordered(nodes) => self.in_order(nodes, at),
            Node::Unordered(nodes) => match Node::only_calls(nodes) {
                Some(members) => self.paired(&members, at),
                None => self.in_any_order(nodes, at),
            },
        });
        self.known.insert(key, ways.clone());
        ways
    }

    /// Adds to `longer` each of the ways from `start` that go on with `node`.
    fn extend(&mut self, ways: &Ways<'a>, node: &'a Node, start: usize, longer: &mut Ways<'a>) {
        for (used, before) in ways {
            for (more, after) in self.node(node, start + used).iter() {
                longer.entry(used + more).or_insert_with(|| [&before[..], after].concat());
            }
        }
    }

    fn in_order(&mut self, nodes: &'a [Node], at: usize) -> Ways<'a> {
        nodes.iter().fold(no_calls(), |ways, node| {
            let mut longer = Ways::new();
            self.extend(&ways, node, at, &mut longer);
            longer
        })
    }

    /// Takes the sets of members, as bits, in an order that has each before those that contain it.
    fn in_any_order(&mut self, nodes: &'a [Node], at: usize) -> Ways<'a> {
        let mut waiting = BTreeMap::from([(0_u32, no_calls())]);
        while let Some((taken, ways)) = waiting.pop_first() {
            if taken.count_ones() as usize == nodes.len() {
                return ways;
            }
            for member in (0..nodes.len()).filter(|member| !ways.is_empty() && taken & (1 << member) == 0) {
                self.extend(&ways, &nodes[member], at, waiting.entry(taken | (1 << member)).or_default());
            }
        }
        Ways::new()
    }

    fn paired(&self, members: &[&'a ExpectedCall], at: usize) -> Ways<'a> {
        let calls = &self.calls[at..self.calls.len().min(at + members.len())];
        let (pairing, mut ways) = (Pairing::new(members, calls), Ways::new());
        for count in members.iter().filter(|member| !member.optional).count()..=calls.len() {
            let Pairs { owners, missing } = pairing.of_first(count);
            // A call that no member is left for spoils every longer stretch too.
            let Some(way) = owners.into_iter().map(|owner| Some(members[owner?])).collect() else { break };
            ways.extend(missing.is_empty().then_some((count, way)));
        }
        ways
    }
}
