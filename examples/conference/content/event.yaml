name: Harbour Conf
date: 2027-05-15
doors: "09:00"
languages: [en, es, ca]
venue:
  name: The Old Customs House
  address: 1 Imaginary Quay, Port Nowhere
  stepFree: true
tickets:
  price: 25
  currency: EUR
  url: https://tickets.example/harbour-conf
