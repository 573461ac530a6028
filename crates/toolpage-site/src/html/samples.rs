//! Markup for property tests: real pieces in any order, so that most of it is ill-formed.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

const PIECES: &str = "<!doctype html>¦<html lang=es>¦<head>¦</head>¦<body>¦</body>¦<title>T &amp; </head></title>\
    ¦<meta charset=utf-8>¦<base href='../é/'>¦<script>'</head>'</script>¦<script><!--<script></script>--></script>\
    ¦<style>a>b{}</style>¦<noscript><p></noscript>¦<noframes></head></noframes>¦<template>¦</template>¦<!-- </head> -->\
    ¦<?x?>¦\r\n¦ ¦é語¦&lt;b&gt;¦&nbsp;¦word¦`¦\\¦\u{1}¦<¦<main>¦</main>¦<p>¦</p>¦<div>¦</div>¦<h1>¦</h1>¦<h2>¦<br/>¦<b>¦</b>\
    ¦<i>¦<code>¦</code>¦<pre>¦</pre>¦<sup>¦<a href=\"../x y\">¦<a href=#>¦</a>¦<img src=a alt='*'>¦<ul>¦<ol reversed>¦<li>\
    ¦<li value=-3>¦</ul>¦<blockquote>¦<table>¦<tr>¦<td colspan=2>¦<th rowspan=3>¦</table>¦<textarea><p></textarea>\
    ¦<span hidden>¦</span>¦<A\tTITLE = \"a>b\"\r\nid=c/>¦<input type=checkbox disabled>";

pub fn soup() -> impl Strategy<Value = String> {
    vec(select(PIECES.split('¦').collect::<Vec<_>>()), 0..30).prop_map(|pieces| pieces.concat())
}

/// `text` as the content of an element.
pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}
