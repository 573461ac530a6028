// The design that `?redesign` ships in place of index.html's.
import { find } from './dom.js';

const MARKUP = `
<div id="consent" class="consent" role="dialog" aria-labelledby="consent-title">
  <div class="consent-sheet">
    <p><strong id="consent-title">We value your privacy</strong> This site would like to use cookies.</p>
    <button type="button" class="btn btn-quiet">Reject all</button>
    <button type="button" class="btn">Accept all</button>
  </div>
</div>
<header class="topbar">
  <p class="wordmark">farline</p>
  <button id="trips" type="button" class="btn btn-quiet" hidden>Your trip</button>
</header>
<main class="shell">
  <form id="trip-finder" class="finder" aria-label="Trip finder">
    <h1>Go somewhere.</h1>
    <label>Leaving <select id="leg-start"></select></label>
    <label>Landing <select id="leg-end"></select></label>
    <button id="flip" type="button" class="btn btn-quiet">Reverse route</button>
    <label>When <input id="leg-day" type="date" max="9999-12-31" required></label>
    <button class="btn" type="submit">Show fares</button>
    <p class="problem" role="alert"></p>
  </form>
  <div id="outlet">
    <section class="intro">
      <h2>Same sky.<br>New look.</h2>
      <p>Tell us where and when, and we’ll line up the fares.</p>
    </section>
  </div>
  <p id="announcer" role="status"></p>
</main>
<footer class="fineprint">A WebMCP example, with invented airlines and fares. No money changes hands.</footer>

<template id="results-template">
  <section>
    <h2 tabindex="-1"><span data-text="count"></span> ways to reach <span data-text="toCity"></span></h2>
    <p class="aside">Leaving <span data-text="fromCity"></span> on <span data-text="date"></span></p>
    <ul class="offers"></ul>
  </section>
</template>

<template id="flight-template">
  <li class="offer">
    <p class="offer-cost"><b data-text="price"></b> <mark data-text="badge"></mark></p>
    <p><span data-text="departure"></span> – <span data-text="arrival"></span><sup data-text="days"></sup></p>
    <p class="aside"><span data-text="stops"></span>, <span data-text="duration"></span></p>
    <p class="aside"><span data-text="airline"></span> <span data-text="number"></span></p>
    <button type="button" class="btn btn-quiet">Choose</button>
  </li>
</template>

<template id="passenger-template">
  <section>
    <h2 tabindex="-1">Almost there</h2>
    <p class="aside"><span data-text="toCity"></span> on <span data-text="date"></span></p>
    <ul class="offers"></ul>
    <form class="checkout" aria-label="Traveller">
      <label>
        Traveller’s name
        <input id="traveller" autocomplete="name" aria-describedby="traveller-problem" required>
      </label>
      <button class="btn" type="submit">Pay <span data-text="price"></span></button>
      <p id="traveller-problem" class="problem" role="alert"></p>
    </form>
  </section>
</template>

<template id="booked-template">
  <section>
    <h2 tabindex="-1">See you in <span data-text="toCity"></span></h2>
    <p class="aside">All set, for <span data-text="price"></span></p>
    <article class="voucher" aria-label="Your ticket">
      <p class="voucher-route"><span data-text="from"></span> → <span data-text="to"></span></p>
      <dl>
        <div><dt>Traveller</dt><dd data-text="passenger"></dd></div>
        <div><dt>Day</dt><dd data-text="date"></dd></div>
        <div><dt>Service</dt><dd data-text="number"></dd></div>
        <div><dt>Takes off</dt><dd data-text="departure"></dd></div>
        <div><dt>Place</dt><dd data-text="seat"></dd></div>
        <div><dt>Code</dt><dd data-text="reference"></dd></div>
      </dl>
    </article>
  </section>
</template>`;

/** @returns {import('./design.js').Design} */
export function shipRedesign() {
  for (const sheet of document.querySelectorAll('link[rel=stylesheet]')) sheet.remove();
  const sheet = Object.assign(document.createElement('link'), { rel: 'stylesheet', href: 'redesign.css' });
  document.head.append(sheet);
  document.body.innerHTML = MARKUP;

  const consent = find(document, '#consent', HTMLElement);
  for (const button of consent.querySelectorAll('button')) {
    button.addEventListener('click', () => consent.remove());
  }
  return {
    selectors: {
      search: '#trip-finder',
      origin: '#leg-start',
      destination: '#leg-end',
      date: '#leg-day',
      swap: '#flip',
      stage: '#outlet',
      status: '#announcer',
      myBooking: '#trips',
    },
    nonstopClass: 'offer-direct',
    words: { nonstop: 'Direct', oneStop: 'Via', lowest: 'Best price', change: 'Pick another' },
  };
}
