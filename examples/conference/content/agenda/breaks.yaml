- slug: coffee
  kind: break
  locale: en
  title: Coffee on the pier
  time: "10:15"
  end: "10:45"

- slug: coffee
  kind: break
  locale: es
  title: Café en el muelle
  time: "10:15"
  end: "10:45"

- slug: coffee
  kind: break
  locale: ca
  title: Cafè al moll
  time: "10:15"
  end: "10:45"

- slug: lunch
  kind: break
  locale: en
  title: Lunch at the fish market
  time: "12:15"
  end: "13:30"

- slug: lunch
  kind: break
  locale: es
  title: Comida en la lonja
  time: "12:15"
  end: "13:30"

- slug: lunch
  kind: break
  locale: ca
  title: Dinar a la llotja
  time: "12:15"
  end: "13:30"
