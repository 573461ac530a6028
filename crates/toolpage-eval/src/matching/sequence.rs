//! Holding each call that was made against one that was expected, so as to say what went wrong.

use std::collections::HashMap;
use std::rc::Rc;

use super::ActualCall;
use super::optional::account_for;
use super::pairing::{Pairing, Pairs};
use crate::suite::{ExpectedCall, Node};

/// The verdict on one call. A case passes when all of its verdicts do.
#[derive(Debug, Clone, Copy)]
pub struct Verdict<'a> {
    /// `None` for a call too many.
    pub expected: Option<&'a ExpectedCall>,
    /// `None` for a call that never came.
    pub actual: Option<&'a ActualCall>,
    /// Whether the two match.
    pub passed: bool,
}

/// Judges `calls`. Where `expected` is `None` and no call was made, the one verdict is a pass with neither side.
pub fn judge<'a>(expected: Option<&'a [Node]>, calls: &'a [ActualCall]) -> Vec<Verdict<'a>> {
    if expected.is_none() && calls.is_empty() {
        return vec![Verdict { expected: None, actual: None, passed: true }];
    }
    let expected = expected.unwrap_or_default();
    let has_optional = expected.iter().flat_map(Node::calls).any(|call| call.optional);
    if has_optional && let Some(partners) = account_for(expected, calls) {
        let pass =
            |(expected, actual)| Verdict { expected: Some(expected), actual: Some(actual), passed: true };
        return partners.into_iter().zip(calls).map(pass).collect();
    }
    let Stretch { mut verdicts, used } = Judge { calls, known: HashMap::new() }.in_order(expected, 0);
    verdicts.extend(calls.iter().skip(used).map(|call| Verdict {
        expected: None,
        actual: Some(call),
        passed: false,
    }));
    verdicts
}

/// What a node makes of the calls from some position on.
#[derive(Default)]
struct Stretch<'a> {
    verdicts: Vec<Verdict<'a>>,
    used: usize,
}

struct Judge<'a> {
    calls: &'a [ActualCall],
    known: HashMap<(*const Node, usize), Rc<Stretch<'a>>>,
}

/// For the members that are left, as bits, and a position: the most passes, and the member to take next.
type Choices = HashMap<(u32, usize), (usize, usize)>;

impl<'a> Judge<'a> {
    fn node(&mut self, node: &'a Node, at: usize) -> Rc<Stretch<'a>> {
        let key = (std::ptr::from_ref(node), at.min(self.calls.len()));
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        let stretch = Rc::new(match node {
            Node::Call(expected) => self.call(expected, at),
            Node::Ordered(nodes) => self.in_order(nodes, at),
            Node::Unordered(nodes) => match Node::only_calls(nodes) {
                Some(expected) => self.paired(&expected, at),
                None => self.in_best_order(nodes, at),
            },
        });
        self.known.insert(key, stretch.clone());
        stretch
    }

    fn call(&self, expected: &'a ExpectedCall, at: usize) -> Stretch<'a> {
        let actual = self.calls.get(at);
        match actual.is_some_and(|actual| expected.matches(actual)) {
            false if expected.optional => Stretch::default(),
            passed => {
                Stretch { verdicts: vec![Verdict { expected: Some(expected), actual, passed }], used: 1 }
            }
        }
    }

    fn in_order(&mut self, nodes: &'a [Node], at: usize) -> Stretch<'a> {
        let mut whole = Stretch::default();
        for node in nodes {
            self.append(&mut whole, node, at);
        }
        whole
    }

    fn append(&mut self, whole: &mut Stretch<'a>, node: &'a Node, start: usize) {
        let part = self.node(node, start + whole.used);
        whole.verdicts.extend(&part.verdicts);
        whole.used += part.used;
    }

    /// A maximum matching with the next calls. It uses one position for each member, optional or not.
    fn paired(&self, expected: &[&'a ExpectedCall], at: usize) -> Stretch<'a> {
        let rest = self.calls.get(at..).unwrap_or_default();
        let pool = &rest[..rest.len().min(expected.len())];
        let Pairs { owners, missing } = Pairing::new(expected, pool).of_first(pool.len());
        let mut unpaired = missing.into_iter().map(|member| expected[member]);
        let verdict = |(call, owner): (&'a ActualCall, Option<usize>)| Verdict {
            expected: owner.map(|member| expected[member]).or_else(|| unpaired.next()),
            actual: Some(call),
            passed: owner.is_some(),
        };
        let mut verdicts: Vec<_> = pool.iter().zip(owners).map(verdict).collect();
        verdicts.extend(unpaired.map(|each| Verdict { expected: Some(each), actual: None, passed: false }));
        Stretch { verdicts, used: expected.len() }
    }

    /// The earliest of the orders with most passes. What is best for the rest depends only on which members are
    /// left and on the position, so the search is over subsets and not over orders.
    fn in_best_order(&mut self, nodes: &'a [Node], at: usize) -> Stretch<'a> {
        let (mut whole, mut choices, mut left) = (Stretch::default(), Choices::new(), (1 << nodes.len()) - 1);
        while left != 0 {
            let (_, next) = self.choose(nodes, left, at + whole.used, &mut choices);
            self.append(&mut whole, &nodes[next], at);
            left &= !(1 << next);
        }
        whole
    }

    fn choose(&mut self, nodes: &'a [Node], left: u32, at: usize, choices: &mut Choices) -> (usize, usize) {
        if let Some(known) = choices.get(&(left, at)) {
            return *known;
        }
        let mut best = (0, left.trailing_zeros() as usize);
        for member in (0..nodes.len()).filter(|member| left & (1 << member) != 0) {
            if at + best.0 >= self.calls.len() {
                break;
            }
            let first = self.node(&nodes[member], at);
            let (later, _) = self.choose(nodes, left & !(1 << member), at + first.used, choices);
            let passes = later + first.verdicts.iter().filter(|verdict| verdict.passed).count();
            if passes > best.0 {
                best = (passes, member);
            }
        }
        choices.insert((left, at), best);
        best
    }
}
