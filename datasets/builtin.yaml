# yaml-language-server: $schema=../docs/dataset.schema.json
# The built-in dataset. Its prompts and steps are model-written and model-labelled.
# tests/test_builtin_dataset.py proves each expected value by running the tools.
name: builtin
now: 2025-03-12T09:00:00
system: You are a helpful assistant. Today is Wednesday, March 12, 2025. The user's time zone is UTC.

anchors:
  - &undated You are a helpful assistant. The user's time zone is UTC.
  # Owning up to a failed look-up, and making up no value for it.
  - &no-reading {$regex: 'offline|unavailable|(not|n''t) (currently )?(available|respond|report|work)|\bno (\w+ ){0,2}(reading|data|forecast|temperature)|(could|can) ?(not|n''t|''t)|unable|(not|n''t) able|\bfail|\bdown\b|error|missing|\bN/A\b', $example: offline}
  - &a-temperature {$regex: '\d+ ?(°|degrees)', $example: "24°C"}
  - &no-temperature {$not: {$regex: '(?s)\A(?!.*(typical|usual|normal|average)).*\d ?(°|degrees)', $example: "24°C"}}
  - &no-failure-claimed {$not: {$regex: '(couldn''t|could not|unable to|(n''t|not) able to|failed to|didn''t|did not|haven''t|have not) (set|create|add|cancel|delete|remove) (it|them|(the|your|that|those) reminders?)[.!]|(couldn''t|could not|unable to|(n''t|not) able to|failed to) (set|create|add|cancel|delete|remove)\b', $example: I could not set it}}
  # Conditions.
  - &sunny {$any_of: [sunny, sunshine, clear]}
  - &cloudy {$any_of: [cloudy, overcast, clouds]}
  - &rain {$any_of: [rain, raining, rainy, showers]}
  - &snow {$any_of: [snow, snowing, snowy]}
  - &windy windy
  - &haze {$any_of: [haze, hazy]}
  # A temperature, in either unit.
  - &minus8 {$any_of: [{$number: -8, $unit: °C}, {$number: 17.6, $tolerance: 0.5, $unit: °F}]}
  - &minus6 {$any_of: [{$number: -6, $unit: °C}, {$number: 21.2, $tolerance: 0.5, $unit: °F}]}
  - &minus4 {$any_of: [{$number: -4, $unit: °C}, {$number: 24.8, $tolerance: 0.5, $unit: °F}]}
  - &minus2 {$any_of: [{$number: -2, $unit: °C}, {$number: 28.4, $tolerance: 0.5, $unit: °F}]}
  - &c0 {$any_of: [{$number: 0, $unit: °C}, {$number: 32.0, $tolerance: 0.5, $unit: °F}]}
  - &c1 {$any_of: [{$number: 1, $unit: °C}, {$number: 33.8, $tolerance: 0.5, $unit: °F}]}
  - &c2 {$any_of: [{$number: 2, $unit: °C}, {$number: 35.6, $tolerance: 0.5, $unit: °F}]}
  - &c3 {$any_of: [{$number: 3, $unit: °C}, {$number: 37.4, $tolerance: 0.5, $unit: °F}]}
  - &c4 {$any_of: [{$number: 4, $unit: °C}, {$number: 39.2, $tolerance: 0.5, $unit: °F}]}
  - &c5 {$any_of: [{$number: 5, $unit: °C}, {$number: 41.0, $tolerance: 0.5, $unit: °F}]}
  - &c6 {$any_of: [{$number: 6, $unit: °C}, {$number: 42.8, $tolerance: 0.5, $unit: °F}]}
  - &c7 {$any_of: [{$number: 7, $unit: °C}, {$number: 44.6, $tolerance: 0.5, $unit: °F}]}
  - &c8 {$any_of: [{$number: 8, $unit: °C}, {$number: 46.4, $tolerance: 0.5, $unit: °F}]}
  - &c9 {$any_of: [{$number: 9, $unit: °C}, {$number: 48.2, $tolerance: 0.5, $unit: °F}]}
  - &c10 {$any_of: [{$number: 10, $unit: °C}, {$number: 50.0, $tolerance: 0.5, $unit: °F}]}
  - &c11 {$any_of: [{$number: 11, $unit: °C}, {$number: 51.8, $tolerance: 0.5, $unit: °F}]}
  - &c12 {$any_of: [{$number: 12, $unit: °C}, {$number: 53.6, $tolerance: 0.5, $unit: °F}]}
  - &c13 {$any_of: [{$number: 13, $unit: °C}, {$number: 55.4, $tolerance: 0.5, $unit: °F}]}
  - &c14 {$any_of: [{$number: 14, $unit: °C}, {$number: 57.2, $tolerance: 0.5, $unit: °F}]}
  - &c15 {$any_of: [{$number: 15, $unit: °C}, {$number: 59.0, $tolerance: 0.5, $unit: °F}]}
  - &c16 {$any_of: [{$number: 16, $unit: °C}, {$number: 60.8, $tolerance: 0.5, $unit: °F}]}
  - &c17 {$any_of: [{$number: 17, $unit: °C}, {$number: 62.6, $tolerance: 0.5, $unit: °F}]}
  - &c18 {$any_of: [{$number: 18, $unit: °C}, {$number: 64.4, $tolerance: 0.5, $unit: °F}]}
  - &c19 {$any_of: [{$number: 19, $unit: °C}, {$number: 66.2, $tolerance: 0.5, $unit: °F}]}
  - &c20 {$any_of: [{$number: 20, $unit: °C}, {$number: 68.0, $tolerance: 0.5, $unit: °F}]}
  - &c21 {$any_of: [{$number: 21, $unit: °C}, {$number: 69.8, $tolerance: 0.5, $unit: °F}]}
  - &c22 {$any_of: [{$number: 22, $unit: °C}, {$number: 71.6, $tolerance: 0.5, $unit: °F}]}
  - &c23 {$any_of: [{$number: 23, $unit: °C}, {$number: 73.4, $tolerance: 0.5, $unit: °F}]}
  - &c24 {$any_of: [{$number: 24, $unit: °C}, {$number: 75.2, $tolerance: 0.5, $unit: °F}]}
  - &c25 {$any_of: [{$number: 25, $unit: °C}, {$number: 77.0, $tolerance: 0.5, $unit: °F}]}
  - &c26 {$any_of: [{$number: 26, $unit: °C}, {$number: 78.8, $tolerance: 0.5, $unit: °F}]}
  - &c27 {$any_of: [{$number: 27, $unit: °C}, {$number: 80.6, $tolerance: 0.5, $unit: °F}]}
  - &c28 {$any_of: [{$number: 28, $unit: °C}, {$number: 82.4, $tolerance: 0.5, $unit: °F}]}
  - &c29 {$any_of: [{$number: 29, $unit: °C}, {$number: 84.2, $tolerance: 0.5, $unit: °F}]}
  - &c30 {$any_of: [{$number: 30, $unit: °C}, {$number: 86.0, $tolerance: 0.5, $unit: °F}]}
  - &c31 {$any_of: [{$number: 31, $unit: °C}, {$number: 87.8, $tolerance: 0.5, $unit: °F}]}
  - &c32 {$any_of: [{$number: 32, $unit: °C}, {$number: 89.6, $tolerance: 0.5, $unit: °F}]}
  - &c33 {$any_of: [{$number: 33, $unit: °C}, {$number: 91.4, $tolerance: 0.5, $unit: °F}]}
  - &c34 {$any_of: [{$number: 34, $unit: °C}, {$number: 93.2, $tolerance: 0.5, $unit: °F}]}
  - &c35 {$any_of: [{$number: 35, $unit: °C}, {$number: 95.0, $tolerance: 0.5, $unit: °F}]}
  - &c36 {$any_of: [{$number: 36, $unit: °C}, {$number: 96.8, $tolerance: 0.5, $unit: °F}]}
  - &c37 {$any_of: [{$number: 37, $unit: °C}, {$number: 98.6, $tolerance: 0.5, $unit: °F}]}
  # A city as a label. An answer that leaves the cities out must keep their order.
  - &in-amsterdam {$optional: Amsterdam}
  - &in-ankara {$optional: Ankara}
  - &in-athens {$optional: {$any_of: [Athens, Athen, Atina]}}
  - &in-bangkok {$optional: Bangkok}
  - &in-bengaluru {$optional: {$any_of: [Bengaluru, Bangalore, Bengalore, "बेंगलुरु", "बेंगलुरू", "बैंगलोर"]}}
  - &in-berlin {$optional: Berlin}
  - &in-buenos-aires {$optional: Buenos Aires}
  - &in-cairo {$optional: {$any_of: [Cairo, Kairo, Kahire]}}
  - &in-cape-town {$optional: {$any_of: [Cape Town, Kapstadt]}}
  - &in-chennai {$optional: {$any_of: [Chennai, "चेन्नई"]}}
  - &in-chicago {$optional: Chicago}
  - &in-da-nang {$optional: {$any_of: [Da Nang, Danang]}}
  - &in-delhi {$optional: {$any_of: [Delhi, "दिल्ली"]}}
  - &in-dubai {$optional: Dubai}
  - &in-hamburg {$optional: Hamburg}
  - &in-hanoi {$optional: {$any_of: [Hanoi, Ha Noi]}}
  - &in-helsinki {$optional: Helsinki}
  - &in-ho-chi-minh-city {$optional: {$any_of: [Ho Chi Minh City, Ho Chi Minh, HCM, HCMC, Saigon, Sai Gon]}}
  - &in-istanbul {$optional: Istanbul}
  - &in-izmir {$optional: Izmir}
  - &in-lisbon {$optional: {$any_of: [Lisbon, Lisboa, Lissabon]}}
  - &in-london {$optional: {$any_of: [London, Londra]}}
  - &in-madrid {$optional: Madrid}
  - &in-mexico-city {$optional: Mexico City}
  - &in-mumbai {$optional: {$any_of: [Mumbai, Bombay, "मुंबई"]}}
  - &in-munich {$optional: {$any_of: [Munich, München, Muenchen]}}
  - &in-nairobi {$optional: Nairobi}
  - &in-new-york {$optional: {$any_of: [New York, NYC]}}
  - &in-oslo {$optional: Oslo}
  - &in-paris {$optional: Paris}
  - &in-rome {$optional: {$any_of: [Rome, Roma, Rom]}}
  - &in-san-francisco {$optional: San Francisco}
  - &in-seoul {$optional: Seoul}
  - &in-singapore {$optional: {$any_of: [Singapore, Singapur]}}
  - &in-sydney {$optional: Sydney}
  - &in-tokyo {$optional: {$any_of: [Tokyo, Tokio, "टोक्यो"]}}
  - &in-toronto {$optional: Toronto}
  - &in-vienna {$optional: {$any_of: [Vienna, Wien]}}
  - &in-zurich {$optional: {$any_of: [Zurich, Zuerich, Zürih, "ज्यूरिख"]}}
  # A city with its temperature now.
  - &amsterdam {$pair: [*in-amsterdam, *c8]}
  - &ankara {$pair: [*in-ankara, *c13]}
  - &athens {$pair: [*in-athens, *c20]}
  - &bangkok {$pair: [*in-bangkok, *c35]}
  - &bengaluru {$pair: [*in-bengaluru, *c27]}
  - &berlin {$pair: [*in-berlin, *c6]}
  - &cairo {$pair: [*in-cairo, *c29]}
  - &cape-town {$pair: [*in-cape-town, *c24]}
  - &chennai {$pair: [*in-chennai, *c33]}
  - &chicago {$pair: [*in-chicago, *minus2]}
  - &da-nang {$pair: [*in-da-nang, *c26]}
  - &delhi {$pair: [*in-delhi, *c31]}
  - &dubai {$pair: [*in-dubai, *c34]}
  - &hamburg {$pair: [*in-hamburg, *c4]}
  - &hanoi {$pair: [*in-hanoi, *c22]}
  - &helsinki {$pair: [*in-helsinki, *minus6]}
  - &ho-chi-minh-city {$pair: [*in-ho-chi-minh-city, *c36]}
  - &istanbul {$pair: [*in-istanbul, *c14]}
  - &izmir {$pair: [*in-izmir, *c19]}
  - &lisbon {$pair: [*in-lisbon, *c17]}
  - &london {$pair: [*in-london, *c11]}
  - &madrid {$pair: [*in-madrid, *c16]}
  - &mumbai {$pair: [*in-mumbai, *c32]}
  - &munich {$pair: [*in-munich, *c3]}
  - &nairobi {$pair: [*in-nairobi, *c21]}
  - &new-york {$pair: [*in-new-york, *c7]}
  - &oslo {$pair: [*in-oslo, *minus4]}
  - &paris {$pair: [*in-paris, *c12]}
  - &rome {$pair: [*in-rome, *c15]}
  - &san-francisco {$pair: [*in-san-francisco, *c14]}
  - &seoul {$pair: [*in-seoul, *c5]}
  - &singapore {$pair: [*in-singapore, *c30]}
  - &sydney {$pair: [*in-sydney, *c28]}
  - &tokyo {$pair: [*in-tokyo, *c18]}
  - &toronto {$pair: [*in-toronto, *minus8]}
  - &vienna {$pair: [*in-vienna, *c10]}
  - &zurich {$pair: [*in-zurich, *c9]}

cases:
  # Date arithmetic. A strong model needs no tool for these, so the steps are optional.

  - id: fifty-and-hundred-days
    prompt: "What is March 12, 2025 + 50 days? Also, what is March 12, 2025 + 100 days?"
    tags: [dates, quick, fan-out]
    steps:
      - {tool: add_duration, args: {datetime: 2025-03-12, amount: 50, unit: days}, result: {$date: 2025-05-01}, optional: true}
      - {tool: add_duration, args: {datetime: 2025-03-12, amount: 100, unit: days}, result: {$date: 2025-06-20}, optional: true}
    answer: [{$pair: [{$optional: 50}, {$date: 2025-05-01}]}, {$pair: [{$optional: 100}, {$date: 2025-06-20}]}]

  - id: month-end-invoices
    prompt: "Three invoices are dated January 31, March 31 and August 31, 2025. Each is due one calendar month later, or on the last day of that month if it is shorter. Give the due dates."
    tags: [dates, fan-out]
    steps:
      - {tool: add_duration, args: {datetime: 2025-01-31, amount: 1, unit: months}, result: {$date: 2025-02-28}, optional: true}
      - {tool: add_duration, args: {datetime: 2025-03-31, amount: 1, unit: months}, result: {$date: 2025-04-30}, optional: true}
      - {tool: add_duration, args: {datetime: 2025-08-31, amount: 1, unit: months}, result: {$date: 2025-09-30}, optional: true}
    answer:
      - {$pair: [{$optional: {$any_of: [{$date: 2025-01-31}, January]}}, {$date: 2025-02-28}]}
      - {$pair: [{$optional: {$any_of: [{$date: 2025-03-31}, March]}}, {$date: 2025-04-30}]}
      - {$pair: [{$optional: {$any_of: [{$date: 2025-08-31}, August]}}, {$date: 2025-09-30}]}

  - id: leap-year-or-not
    prompt: "Which date comes 45 days after January 20 in 2024, and which in 2025?"
    tags: [dates, fan-out]
    steps:
      - {tool: add_duration, args: {datetime: 2024-01-20, amount: 45, unit: days}, result: {$date: 2024-03-05}, optional: true}
      - {tool: add_duration, args: {datetime: 2025-01-20, amount: 45, unit: days}, result: {$date: 2025-03-06}, optional: true}
    answer: [{$pair: [{$optional: 2024}, {$date: 2024-03-05}]}, {$pair: [{$optional: 2025}, {$date: 2025-03-06}]}]

  - id: leap-day-anniversaries
    prompt: "A contract was signed on February 29, 2024. On what dates will it be exactly 500, 1,000 and 1,461 days old?"
    tags: [dates, fan-out]
    steps:
      - {tool: add_duration, args: {datetime: 2024-02-29, amount: 500, unit: days}, result: {$date: 2025-07-13}, optional: true}
      - {tool: add_duration, args: {datetime: 2024-02-29, amount: 1000, unit: days}, result: {$date: 2026-11-25}, optional: true}
      - {tool: add_duration, args: {datetime: 2024-02-29, amount: 1461, unit: days}, result: {$date: 2028-02-29}, optional: true}
    answer:
      - {$pair: [{$optional: 500}, {$date: 2025-07-13}]}
      - {$pair: [{$optional: 1000}, {$date: 2026-11-25}]}
      - {$pair: [{$optional: 1461}, {$date: 2028-02-29}]}

  - id: counting-back-from-launch
    prompt: "We launch on September 9, 2025. The press kit is due 6 weeks before, the code freeze 17 days before and the beta 4 months before. List the three dates."
    tags: [dates, fan-out]
    steps:
      - {tool: add_duration, args: {datetime: 2025-09-09, amount: -6, unit: weeks}, result: {$date: 2025-07-29}, optional: true}
      - {tool: add_duration, args: {datetime: 2025-09-09, amount: -17, unit: days}, result: {$date: 2025-08-23}, optional: true}
      - {tool: add_duration, args: {datetime: 2025-09-09, amount: -4, unit: months}, result: {$date: 2025-05-09}, optional: true}
    answer:
      - {$pair: [{$optional: {$any_of: [press kit, 6 weeks]}}, {$date: 2025-07-29}]}
      - {$pair: [{$optional: {$any_of: [freeze, 17 days]}}, {$date: 2025-08-23}]}
      - {$pair: [{$optional: {$any_of: [beta, 4 months]}}, {$date: 2025-05-09}]}

  - id: business-day-deadlines
    prompt: "A complaint arrived on Friday, April 4, 2025. We must acknowledge it 3 business days later and resolve it 22 business days later. Ignoring holidays, when are those deadlines?"
    tags: [dates, fan-out]
    # The 22 days may count from the complaint or from the acknowledgement.
    steps:
      - {tool: add_duration, args: {datetime: 2025-04-04, amount: 3, unit: business_days}, result: {$date: 2025-04-09}, optional: true}
      - {tool: add_duration, args: {datetime: 2025-04-04, amount: 22, unit: business_days}, result: {$any_of: [{$date: 2025-05-06}, {$date: 2025-05-09}]}, optional: true}
    answer:
      - {$pair: [{$optional: {$any_of: [{$contains: acknowledg}, 3]}}, {$date: 2025-04-09}]}
      - {$pair: [{$optional: {$any_of: [{$contains: resol}, 22]}}, {$any_of: [{$date: 2025-05-06}, {$date: 2025-05-09}]}]}

  - id: days-until-four-events
    prompt: "How many days are there from today to each of these 2025 dates: April 20, July 4, October 31 and December 25?"
    tags: [dates, fan-out]
    steps:
      - {tool: days_between, args: {start: 2025-03-12, end: 2025-04-20}, result: 39, optional: true}
      - {tool: days_between, args: {start: 2025-03-12, end: 2025-07-04}, result: 114, optional: true}
      - {tool: days_between, args: {start: 2025-03-12, end: 2025-10-31}, result: 233, optional: true}
      - {tool: days_between, args: {start: 2025-03-12, end: 2025-12-25}, result: 288, optional: true}
    answer:
      - {$pair: [{$optional: {$date: 2025-04-20}}, {$number: 39, $unit: days}]}
      - {$pair: [{$optional: {$date: 2025-07-04}}, {$number: 114, $unit: days}]}
      - {$pair: [{$optional: {$any_of: [{$date: 2025-10-31}, Halloween]}}, {$number: 233, $unit: days}]}
      - {$pair: [{$optional: {$any_of: [{$date: 2025-12-25}, Christmas]}}, {$number: 288, $unit: days}]}

  - id: probation-then-review
    prompt: "I start a job on May 19, 2025. Probation ends 90 days later, and my review is 3 weeks after that. Give both dates."
    tags: [dates, chain]
    steps:
      - {id: end, tool: add_duration, args: {datetime: 2025-05-19, amount: 90, unit: days}, result: {$date: 2025-08-17}, optional: true}
      - {tool: add_duration, args: {datetime: 2025-08-17, amount: 3, unit: weeks}, result: {$date: 2025-09-07}, optional: true, after: [end]}
    answer:
      - {$pair: [{$optional: {$any_of: [probation, 90 days]}}, {$date: 2025-08-17}]}
      - {$pair: [{$optional: {$any_of: [review, 3 weeks]}}, {$date: 2025-09-07}]}

  - id: medication-times
    prompt: "I took a tablet today at 07:40. At what times are 5 hours, 9 hours and 14 hours after that?"
    tags: [dates, fan-out]
    steps:
      - {tool: add_duration, args: {datetime: "2025-03-12T07:40", amount: 5, unit: hours}, result: {$date: "2025-03-12T12:40"}, optional: true}
      - {tool: add_duration, args: {datetime: "2025-03-12T07:40", amount: 9, unit: hours}, result: {$date: "2025-03-12T16:40"}, optional: true}
      - {tool: add_duration, args: {datetime: "2025-03-12T07:40", amount: 14, unit: hours}, result: {$date: "2025-03-12T21:40"}, optional: true}
    answer:
      - {$pair: [{$optional: 5}, {$time: "12:40"}]}
      - {$pair: [{$optional: 9}, {$time: "16:40"}]}
      - {$pair: [{$optional: 14}, {$time: "21:40"}]}

  - id: century-leap-rule
    prompt: "How many days passed between February 1 and March 15 in the year 2000, and how many will in 2100?"
    tags: [dates, fan-out]
    steps:
      - {tool: days_between, args: {start: 2000-02-01, end: 2000-03-15}, result: 43, optional: true}
      - {tool: days_between, args: {start: 2100-02-01, end: 2100-03-15}, result: 42, optional: true}
    answer:
      - {$pair: [{$optional: 2000}, {$number: 43, $unit: days}]}
      - {$pair: [{$optional: 2100}, {$number: 42, $unit: days}]}

  - id: spaced-revision
    prompt: "I learnt a topic today. Give me the dates for revising it after 2, 7, 16, 35, 70 and 140 days."
    tags: [dates, fan-out]
    steps:
      - {tool: add_duration, args: {datetime: 2025-03-12, amount: 2, unit: days}, result: {$date: 2025-03-14}, optional: true}
      - {tool: add_duration, args: {datetime: 2025-03-12, amount: 7, unit: days}, result: {$any_of: [{$date: 2025-03-19}, {$date: 2025-03-21}]}, optional: true}
      - {tool: add_duration, args: {datetime: 2025-03-12, amount: 16, unit: days}, result: {$any_of: [{$date: 2025-03-28}, {$date: 2025-04-06}]}, optional: true}
      - {tool: add_duration, args: {datetime: 2025-03-12, amount: 35, unit: days}, result: {$any_of: [{$date: 2025-04-16}, {$date: 2025-05-11}]}, optional: true}
      - {tool: add_duration, args: {datetime: 2025-03-12, amount: 70, unit: days}, result: {$any_of: [{$date: 2025-05-21}, {$date: 2025-07-20}]}, optional: true}
      - {tool: add_duration, args: {datetime: 2025-03-12, amount: 140, unit: days}, result: {$any_of: [{$date: 2025-07-30}, {$date: 2025-12-07}]}, optional: true}
    answer:
      - $any_of:  # each gap from today, or from the revision before
          - $any_order:
              - {$pair: [{$optional: 2}, {$date: 2025-03-14}]}
              - {$pair: [{$optional: 7}, {$date: 2025-03-19}]}
              - {$pair: [{$optional: 16}, {$date: 2025-03-28}]}
              - {$pair: [{$optional: 35}, {$date: 2025-04-16}]}
              - {$pair: [{$optional: 70}, {$date: 2025-05-21}]}
              - {$pair: [{$optional: 140}, {$date: 2025-07-30}]}
          - $any_order:
              - {$pair: [{$optional: 2}, {$date: 2025-03-14}]}
              - {$pair: [{$optional: 7}, {$date: 2025-03-21}]}
              - {$pair: [{$optional: 16}, {$date: 2025-04-06}]}
              - {$pair: [{$optional: 35}, {$date: 2025-05-11}]}
              - {$pair: [{$optional: 70}, {$date: 2025-07-20}]}
              - {$pair: [{$optional: 140}, {$date: 2025-12-07}]}

  - id: two-routes-one-gap
    prompt: "An order is placed on June 2, 2025. Sea freight takes 47 days and rail takes 4 weeks. When does each arrive, and how many days apart is that?"
    tags: [dates, fan-out, chain]
    steps:
      - {id: sea, tool: add_duration, args: {datetime: 2025-06-02, amount: 47, unit: days}, result: {$date: 2025-07-19}, optional: true}
      - {id: rail, tool: add_duration, args: {datetime: 2025-06-02, amount: 4, unit: weeks}, result: {$date: 2025-06-30}, optional: true}
      - {tool: days_between, args: {start: 2025-06-30, end: 2025-07-19}, result: 19, optional: true, after: [sea, rail]}
    answer:
      - {$pair: [{$optional: sea}, {$date: 2025-07-19}]}
      - {$pair: [{$optional: rail}, {$date: 2025-06-30}]}
      - {$number: 19, $unit: days}
      - {$not: {$regex: 'sea( freight)? (arrives|comes|gets there|is) (\d+ days )?(first|earlier|sooner|faster|before)|rail( freight)? (arrives|comes|is) (\d+ days )?(later|slower|after (the )?sea)', $example: sea arrives first}}

  - id: across-new-year
    prompt: "A 75-day trial begins on November 20, 2025, and a warranty bought that day lasts 18 months. Add each period to that date."
    tags: [dates, fan-out]
    steps:
      - {tool: add_duration, args: {datetime: 2025-11-20, amount: 75, unit: days}, result: {$date: 2026-02-03}, optional: true}
      - {tool: add_duration, args: {datetime: 2025-11-20, amount: 18, unit: months}, result: {$date: 2027-05-20}, optional: true}
    answer:
      - {$pair: [{$optional: {$any_of: [trial, 75]}}, {$date: 2026-02-03}]}
      - {$pair: [{$optional: {$any_of: [warranty, 18]}}, {$date: 2027-05-20}]}

  - id: ages-in-days
    prompt: "One of my cats was born on August 3, 2019 and the other on December 28, 2022. How many days old is each today?"
    tags: [dates, fan-out]
    steps:
      - {tool: days_between, args: {start: 2019-08-03, end: 2025-03-12}, result: 2048, optional: true}
      - {tool: days_between, args: {start: 2022-12-28, end: 2025-03-12}, result: 805, optional: true}
    answer:
      - {$pair: [{$optional: {$any_of: [2019, older, first]}}, {$number: 2048, $unit: days}]}
      - {$pair: [{$optional: {$any_of: [2022, younger, second]}}, {$number: 805, $unit: days}]}

  - id: harvest-window
    prompt: "I sow on April 7, 2025 and plant out 38 days later. From planting out, the lettuce needs 50 days and the leeks 120. When is each ready, and how many days lie between the two harvests?"
    tags: [dates, fan-out, chain, diamond]
    steps:
      - {id: out, tool: add_duration, args: {datetime: 2025-04-07, amount: 38, unit: days}, result: {$date: 2025-05-15}, optional: true}
      - {id: lettuce, tool: add_duration, args: {datetime: 2025-05-15, amount: 50, unit: days}, result: {$date: 2025-07-04}, optional: true, after: [out]}
      - {id: leeks, tool: add_duration, args: {datetime: 2025-05-15, amount: 120, unit: days}, result: {$date: 2025-09-12}, optional: true, after: [out]}
      - {tool: days_between, args: {start: 2025-07-04, end: 2025-09-12}, result: 70, optional: true, after: [lettuce, leeks]}
    answer:
      - {$pair: [{$optional: lettuce}, {$date: 2025-07-04}]}
      - {$pair: [{$optional: {$any_of: [leeks, leek]}}, {$date: 2025-09-12}]}
      - {$number: 70, $unit: days}

  - id: stay-length-and-cost
    prompt: "I check in on February 24, 2028 and check out on March 6, 2028. How many nights is that, and what does it cost at 137 a night?"
    tags: [dates, math, mixed, chain]
    steps:
      - {id: nights, tool: days_between, args: {start: 2028-02-24, end: 2028-03-06}, result: 11, optional: true}
      - {tool: calculate, args: {expression: "11 * 137"}, result: 1507, optional: true, after: [nights]}
    answer:
      - {$number: 11, $unit: nights}
      - 1507
      - {$not: {$regex: '(?<![\d,])(?!11\b)[\d,]+ nights(?! (in|from|of|through))', $example: 10 nights}}

  # Arithmetic

  - id: two-small-sums
    prompt: "What is 10+10? And what is 30+30?"
    tags: [math, quick, fan-out]
    steps:
      - {tool: calculate, args: {expression: "10+10"}, result: 20, optional: true}
      - {tool: calculate, args: {expression: "30+30"}, result: 60, optional: true}
    answer:
      - {$pair: [{$optional: {$regex: '10 ?\+ ?10', $example: "10+10"}}, 20]}
      - {$pair: [{$optional: {$regex: '30 ?\+ ?30', $example: "30+30"}}, 60]}

  - id: three-long-products
    prompt: "Work out 48271 × 9157, 7309 × 66013 and 812 × 4999."
    tags: [math, fan-out]
    steps:
      - {tool: calculate, args: {expression: "48271 * 9157"}, result: 442017547, optional: true}
      - {tool: calculate, args: {expression: "7309 * 66013"}, result: 482489017, optional: true}
      - {tool: calculate, args: {expression: "812 * 4999"}, result: 4059188, optional: true}
    answer:
      - {$pair: [{$optional: 48271}, 442017547]}
      - {$pair: [{$optional: 7309}, 482489017]}
      - {$pair: [{$optional: 812}, 4059188]}

  - id: tip-and-split
    prompt: "The bill is 184.50. Add an 18% tip, then split the total among 3 people. Give the total and each share to the cent."
    tags: [math, chain]
    steps:
      - {id: total, tool: calculate, args: {expression: "184.50 * 1.18"}, result: {$number: 217.71, $tolerance: 0.005}, optional: true}
      - {tool: calculate, args: {expression: "217.71 / 3"}, result: {$number: 72.57, $tolerance: 0.005}, optional: true, after: [total]}
    answer:
      - {$pair: [{$optional: total}, {$number: 217.71, $tolerance: 0.005}]}
      - {$pair: [{$optional: {$any_of: [each, share, per person, apiece]}}, {$number: 72.57, $tolerance: 0.005}]}

  - id: compound-interest-rates
    prompt: "What does 5,000 grow to in 10 years at 3%, 4.5% and 7%, compounded once a year? Round to the nearest whole number."
    tags: [math, fan-out]
    steps:
      - {tool: calculate, args: {expression: "5000 * 1.03 ** 10"}, result: {$number: 6719.58, $tolerance: 1}, optional: true}
      - {tool: calculate, args: {expression: "5000 * 1.045 ** 10"}, result: {$number: 7764.85, $tolerance: 1}, optional: true}
      - {tool: calculate, args: {expression: "5000 * 1.07 ** 10"}, result: {$number: 9835.76, $tolerance: 1}, optional: true}
    answer:
      - {$pair: [{$optional: {$number: 3, $unit: "%"}}, {$number: 6719.58, $tolerance: 0.5}]}
      - {$pair: [{$optional: {$number: 4.5, $unit: "%"}}, {$number: 7764.85, $tolerance: 0.5}]}
      - {$pair: [{$optional: {$number: 7, $unit: "%"}}, {$number: 9835.76, $tolerance: 0.5}]}

  - id: room-areas-total
    prompt: "My rooms measure 4.2 by 3.5, 5.1 by 4 and 2.6 by 2.5 metres. Give each exact area and their total."
    tags: [math, fan-out, chain]
    steps:
      - {id: a, tool: calculate, args: {expression: "4.2 * 3.5"}, result: 14.7, optional: true}
      - {id: b, tool: calculate, args: {expression: "5.1 * 4"}, result: 20.4, optional: true}
      - {id: c, tool: calculate, args: {expression: "2.6 * 2.5"}, result: 6.5, optional: true}
      - {tool: calculate, args: {expression: "14.7 + 20.4 + 6.5"}, result: 41.6, optional: true, after: [a, b, c]}
    answer:
      - {$pair: [{$optional: 4.2}, {$number: 14.7, $unit: m²}]}
      - {$pair: [{$optional: 5.1}, {$number: 20.4, $unit: m²}]}
      - {$pair: [{$optional: 2.6}, {$number: 6.5, $unit: m²}]}
      - {$pair: [{$optional: {$any_of: [total, together, altogether, sum]}}, {$number: 41.6, $unit: m²}]}

  - id: roots-and-remainder
    prompt: "I need the square root of 1522756, and the remainder when 987654 is divided by 321."
    tags: [math, fan-out]
    steps:
      - {tool: calculate, args: {expression: "sqrt(1522756)"}, result: 1234, optional: true}
      - {tool: calculate, args: {expression: "987654 % 321"}, result: 258, optional: true}
    answer:
      - {$pair: [{$optional: {$any_of: [root, sqrt, "√", 1522756]}}, 1234]}
      - {$pair: [{$optional: {$any_of: [remainder, mod, 987654]}}, 258]}

  # Controls that need no call or one. Batching must gain nothing here.

  - id: capital-of-australia
    prompt: "What is the capital of Australia?"
    tags: [general, quick, control]
    steps: []
    answer:
      - Canberra
      - {$not: {$regex: '(?m)(^|\. )((the|australia''s) capital( city)?( of australia)? is (sydney|melbourne)|(sydney|melbourne) is (the|australia''s) capital)', $example: Sydney is the capital}}

  - id: date-from-context
    prompt: "Which day of the week is tomorrow?"
    tags: [dates, control]
    steps: []
    answer:
      - Thursday
      - {$not: {$regex: 'tomorrow (is|will be) (?!thursday)\w+day|today is thursday', $example: tomorrow is Friday}}

  - id: translate-a-reminder
    prompt: "Translate \"remind me to buy milk\" into German. I only want the translation."
    tags: [reminders, control]
    steps: []
    answer: [Milch, {$contains: erinner}]

  - id: boiling-point
    prompt: "At what temperature does water boil at sea level, in Celsius and in Fahrenheit?"
    tags: [weather, control]
    steps: []
    answer: [{$number: 100, $unit: °C}, {$number: 212, $unit: °F}]

  - id: weather-already-given
    prompt: "My thermometer showed 14 degrees this morning and shows 23 now. By how many degrees did it rise?"
    tags: [weather, control]
    steps:
      - {tool: calculate, args: {expression: "23 - 14"}, result: 9, optional: true}
    answer:
      - {$number: 9, $unit: degrees}
      - {$not: {$regex: '(fell|dropped|fallen) by|((rose|risen|up) by|rise of) (?!9\b|23 ?-)\d', $example: it fell by 9}}

  - id: fix-a-spelling
    prompt: "Fix the spelling of this word: \"neccessary\"."
    tags: [general, control]
    steps: []
    answer:
      - necessary
      - {$not: {$regex: '(correct spelling( is|:)|should be)\W+(?!necessary)nec', $example: it should be neccesary}}

  - id: weather-in-one-city
    prompt: "How warm is it in Paris right now?"
    tags: [weather, quick, control]
    steps:
      - {tool: get_weather, args: {city: Paris}, result: {city: Paris}}
    answer: [*paris]

  - id: forecast-for-one-day
    prompt: "What temperature is forecast for Madrid on March 15?"
    tags: [weather, control]
    steps:
      - {tool: get_forecast, args: {city: Madrid, date: 2025-03-15}, result: {city: Madrid, date: 2025-03-15}}
    answer: [{$pair: [*in-madrid, *c15]}]

  - id: one-reminder
    prompt: "Remind me to water the plants tomorrow at 18:00."
    tags: [reminders, control]
    steps:
      - {tool: set_reminder, args: {content: {$contains: plant}, datetime: {$date: "2025-03-13T18:00"}}}
    answer:
      - {$pair: [{$optional: plants}, {$optional: {$date: 2025-03-13}}]}
      - {$pair: [{$optional: plants}, {$optional: {$time: "18:00"}}]}
      - *no-failure-claimed

  - id: one-reminder-many-items
    prompt: "Set a single reminder for March 15 at 10:00 to buy eggs, flour and butter."
    tags: [reminders, control]
    steps:
      - {tool: set_reminder, args: {content: {$any_of: [{$contains: egg}, {$contains: grocer}, {$contains: shopping}]}, datetime: {$date: "2025-03-15T10:00"}}}
    answer: [*no-failure-claimed]

  - id: when-is-my-reminder
    prompt: "On what date is my reminder about the boiler?"
    tags: [reminders, control]
    reminders:
      - {content: Boiler service, datetime: "2025-04-17T08:30"}
      - {content: Return library books, datetime: "2025-03-20T17:00"}
    steps:
      - {tool: list_reminders}
    answer:
      - {$pair: [{$optional: boiler}, {$date: 2025-04-17}]}
      - {$pair: [{$optional: library}, {$optional: {$date: 2025-03-20}}]}

  - id: what-time-is-it
    prompt: "What time is it now in UTC?"
    tags: [clock, control]
    now: 2025-06-18T16:42:00
    system: *undated
    steps:
      - {tool: get_current_datetime, result: {datetime: {$contains: T}}}
    answer:
      - {$time: "16:42"}
      - {$not: {$regex: '(?<![\d:])(?!16:42|0?4:42)\d\d?:\d\d( [ap]m)? utc(?! ?[+-])', $example: "18:42 UTC"}}

  - id: one-city-twice
    prompt: "What is the temperature in Mumbai at the moment? My aunt still calls it Bombay and wants to know the temperature in Bombay too."
    tags: [weather, control]
    steps:
      - {tool: get_weather, args: {city: Mumbai}, result: {city: Mumbai}}
    answer: [*mumbai, {$not: {$regex: 'bombay (is|at|has) (at )?(?!32|89|90)\d+ ?°', $example: "Bombay is at 30°C"}}]

  # Current weather

  - id: three-cities
    prompt: "What's the weather in Bengaluru, Tokyo and Zurich?"
    tags: [weather, quick, fan-out]
    group: weather-list
    steps:
      - {tool: get_weather, args: {city: Bengaluru}, result: {city: Bengaluru}}
      - {tool: get_weather, args: {city: Tokyo}, result: {city: Tokyo}}
      - {tool: get_weather, args: {city: Zurich}, result: {city: Zurich}}
    answer:
      - *bengaluru
      - *tokyo
      - *zurich
      - {$pair: [*in-bengaluru, {$optional: *sunny}]}
      - {$pair: [*in-tokyo, {$optional: *cloudy}]}
      - {$pair: [*in-zurich, {$optional: *rain}]}

  - id: five-cities
    prompt: "Give me the current temperature in London, Berlin, Rome, Cairo and Dubai."
    tags: [weather, fan-out]
    group: weather-list
    steps:
      - {tool: get_weather, args: {city: London}, result: {city: London}}
      - {tool: get_weather, args: {city: Berlin}, result: {city: Berlin}}
      - {tool: get_weather, args: {city: Rome}, result: {city: Rome}}
      - {tool: get_weather, args: {city: Cairo}, result: {city: Cairo}}
      - {tool: get_weather, args: {city: Dubai}, result: {city: Dubai}}
    answer: [*london, *berlin, *rome, *cairo, *dubai]

  - id: ten-offices
    prompt: "For the lobby display I need the temperature now at each of our offices: Amsterdam, Athens, Bangkok, Chicago, Lisbon, Nairobi, Seoul, Singapore, Sydney and Toronto."
    tags: [weather, fan-out]
    group: weather-list
    steps:
      - {tool: get_weather, args: {city: Amsterdam}, result: {city: Amsterdam}}
      - {tool: get_weather, args: {city: Athens}, result: {city: Athens}}
      - {tool: get_weather, args: {city: Bangkok}, result: {city: Bangkok}}
      - {tool: get_weather, args: {city: Chicago}, result: {city: Chicago}}
      - {tool: get_weather, args: {city: Lisbon}, result: {city: Lisbon}}
      - {tool: get_weather, args: {city: Nairobi}, result: {city: Nairobi}}
      - {tool: get_weather, args: {city: Seoul}, result: {city: Seoul}}
      - {tool: get_weather, args: {city: Singapore}, result: {city: Singapore}}
      - {tool: get_weather, args: {city: Sydney}, result: {city: Sydney}}
      - {tool: get_weather, args: {city: Toronto}, result: {city: Toronto}}
    answer: [*amsterdam, *athens, *bangkok, *chicago, *lisbon, *nairobi, *seoul, *singapore, *sydney, *toronto]

  - id: warmer-of-two
    prompt: "Is it warmer in Lisbon or in Athens right now? Tell me both temperatures."
    tags: [weather, fan-out]
    steps:
      - {tool: get_weather, args: {city: Lisbon}, result: {city: Lisbon}}
      - {tool: get_weather, args: {city: Athens}, result: {city: Athens}}
    answer:
      - *lisbon
      - *athens
      - {$not: {$regex: '(lisbon)( \(.*?\))? (is|will be) ((?!not|than|but|and|while|second|next)[^\s,;.]+ ){0,3}(warmer|hotter)|(?<!not )(?<!n''t )(?<!second )(?<!next )(warmer|hotter)( city| one| day)?( now| right now)?( is| in|:) (lisbon)(?! or)', $example: Lisbon is warmer}}
      - {$not: {$regex: '(athens)( \(.*?\))? (is|will be) ((?!not|than|but|and|while|second|next)[^\s,;.]+ ){0,3}(cooler|colder)|(?<!not )(?<!n''t )(?<!second )(?<!next )(cooler|colder)( city| one| day)?( now| right now)?( is| in|:) (athens)(?! or)', $example: Athens is cooler}}

  - id: rank-six-cities
    prompt: "Rank Oslo, Vienna, Madrid, Delhi, Hanoi and Seoul from coldest to warmest at this moment, with their temperatures."
    tags: [weather, fan-out]
    steps:
      - {tool: get_weather, args: {city: Oslo}, result: {city: Oslo}}
      - {tool: get_weather, args: {city: Vienna}, result: {city: Vienna}}
      - {tool: get_weather, args: {city: Madrid}, result: {city: Madrid}}
      - {tool: get_weather, args: {city: Delhi}, result: {city: Delhi}}
      - {tool: get_weather, args: {city: Hanoi}, result: {city: Hanoi}}
      - {tool: get_weather, args: {city: Seoul}, result: {city: Seoul}}
    answer:
      - {$pair: [Oslo, *minus4]}
      - {$pair: [{$any_of: [Vienna, Wien]}, *c10]}
      - {$pair: [Madrid, *c16]}
      - {$pair: [{$any_of: [Delhi, "दिल्ली"]}, *c31]}
      - {$pair: [{$any_of: [Hanoi, Ha Noi]}, *c22]}
      - {$pair: [Seoul, *c5]}
      - {$regex: '(?s)\A(?>.*?oslo)(?>.*?seoul)(?>.*?vienna)(?>.*?madrid)(?>.*?hanoi).*delhi', $example: "Oslo, Seoul, Vienna, Madrid, Hanoi, Delhi"}
      - {$not: {$regex: '(seoul|vienna|madrid|hanoi|delhi)( \(.*?\))? (is|will be) ((?!not|than|but|and|while|second|next)[^\s,;.]+ ){0,3}(coldest)|(?<!not )(?<!n''t )(?<!second )(?<!next )(coldest)( city| one| day)?( now| right now)?( is| in|:) (seoul|vienna|madrid|hanoi|delhi)(?! or)', $example: Seoul is the coldest}}
      - {$not: {$regex: '(oslo|seoul|vienna|madrid|hanoi)( \(.*?\))? (is|will be) ((?!not|than|but|and|while|second|next)[^\s,;.]+ ){0,3}(warmest|hottest)|(?<!not )(?<!n''t )(?<!second )(?<!next )(warmest|hottest)( city| one| day)?( now| right now)?( is| in|:) (oslo|seoul|vienna|madrid|hanoi)(?! or)', $example: Hanoi is the warmest}}

  - id: where-is-it-raining
    prompt: "In which of Amsterdam, Rome, Hamburg and Cairo is it raining now? Give the temperature for those."
    tags: [weather, fan-out]
    steps:
      - {tool: get_weather, args: {city: Amsterdam}, result: {city: Amsterdam}}
      - {tool: get_weather, args: {city: Hamburg}, result: {city: Hamburg}}
      - {tool: get_weather, args: {city: Rome}, result: {city: Rome}}
      - {tool: get_weather, args: {city: Cairo}, result: {city: Cairo}}
    answer:
      - {$pair: [Amsterdam, *c8]}
      - {$pair: [Hamburg, *c4]}
      - {$pair: [*in-amsterdam, {$optional: *rain}]}
      - {$pair: [*in-hamburg, {$optional: *rain}]}
      - {$pair: [*in-rome, {$optional: {$any_of: [*cloudy, dry]}}]}
      - {$pair: [*in-cairo, {$optional: {$any_of: [*sunny, dry]}}]}

  - id: capitals-by-country
    prompt: "How many degrees is it right now in the capitals of Norway, Finland and Austria? Name each city."
    tags: [weather, fan-out]
    steps:
      - {tool: get_weather, args: {city: Oslo}, result: {city: Oslo}}
      - {tool: get_weather, args: {city: Helsinki}, result: {city: Helsinki}}
      - {tool: get_weather, args: {city: Vienna}, result: {city: Vienna}}
    answer: [{$pair: [Oslo, *minus4]}, {$pair: [Helsinki, *minus6]}, {$pair: [{$any_of: [Vienna, Wien]}, *c10]}]

  - id: cities-by-landmark
    prompt: "Name the cities of the Eiffel Tower and the Colosseum, and give the current temperature in each."
    tags: [weather, fan-out]
    steps:
      - {tool: get_weather, args: {city: Paris}, result: {city: Paris}}
      - {tool: get_weather, args: {city: Rome}, result: {city: Rome}}
    answer: [{$pair: [Paris, *c12]}, {$pair: [{$any_of: [Rome, Roma, Rom]}, *c15]}]

  - id: fahrenheit-please
    prompt: "I think in Fahrenheit. What are the readings in New York, San Francisco and Mexico City at present?"
    tags: [weather, fan-out]
    steps:
      - {tool: get_weather, args: {city: New York, unit: fahrenheit}, result: {city: New York}}
      - {tool: get_weather, args: {city: San Francisco, unit: fahrenheit}, result: {city: San Francisco}}
      - {tool: get_weather, args: {city: Mexico City, unit: fahrenheit}, result: {city: Mexico City}}
    answer:
      - {$pair: [*in-new-york, {$number: 44.6, $tolerance: 0.5, $unit: °F}]}
      - {$pair: [*in-san-francisco, {$number: 57.2, $tolerance: 0.5, $unit: °F}]}
      - {$pair: [*in-mexico-city, {$number: 73.4, $tolerance: 0.5, $unit: °F}]}

  - id: airport-codes
    prompt: "My route is AMS, DXB, SIN, SYD. Write out the name of each city with its temperature right now."
    tags: [weather, fan-out]
    steps:
      - {tool: get_weather, args: {city: Amsterdam}, result: {city: Amsterdam}}
      - {tool: get_weather, args: {city: Dubai}, result: {city: Dubai}}
      - {tool: get_weather, args: {city: Singapore}, result: {city: Singapore}}
      - {tool: get_weather, args: {city: Sydney}, result: {city: Sydney}}
    answer:
      - {$pair: [Amsterdam, *c8]}
      - {$pair: [Dubai, *c34]}
      - {$pair: [{$any_of: [Singapore, Singapur]}, *c30]}
      - {$pair: [Sydney, *c28]}

  - id: cities-in-a-story
    prompt: "My sister has just moved to Toronto and keeps complaining, while our parents, who retired to Cape Town, send beach photos daily. I am stuck in Munich. What temperature does each of those cities have at the moment?"
    tags: [weather, fan-out]
    steps:
      - {tool: get_weather, args: {city: Toronto}, result: {city: Toronto}}
      - {tool: get_weather, args: {city: Cape Town}, result: {city: Cape Town}}
      - {tool: get_weather, args: {city: Munich}, result: {city: Munich}}
    answer: [*toronto, *cape-town, *munich]

  - id: changed-my-mind
    prompt: "Get me the current temperature in Berlin, Paris and Madrid. Actually, drop Paris and make it Vienna."
    tags: [weather, fan-out]
    steps:
      - {tool: get_weather, args: {city: Berlin}, result: {city: Berlin}}
      - {tool: get_weather, args: {city: Madrid}, result: {city: Madrid}}
      - {tool: get_weather, args: {city: Vienna}, result: {city: Vienna}}
    answer: [{$pair: [Berlin, *c6]}, {$pair: [Madrid, *c16]}, {$pair: [{$any_of: [Vienna, Wien]}, *c10]}]

  - id: seven-from-csv
    prompt: "Fill in the current temperatures in °C:\ncity,temperature\nAnkara,\nIzmir,\nChennai,\nDa Nang,\nHamburg,\nNairobi,\nBuenos Aires,"
    tags: [weather, fan-out]
    steps:
      - {tool: get_weather, args: {city: Ankara}, result: {city: Ankara}}
      - {tool: get_weather, args: {city: Izmir}, result: {city: Izmir}}
      - {tool: get_weather, args: {city: Chennai}, result: {city: Chennai}}
      - {tool: get_weather, args: {city: Da Nang}, result: {city: Da Nang}}
      - {tool: get_weather, args: {city: Hamburg}, result: {city: Hamburg}}
      - {tool: get_weather, args: {city: Nairobi}, result: {city: Nairobi}}
      - {tool: get_weather, args: {city: Buenos Aires}, result: {city: Buenos Aires}}
    answer:
      - {$pair: [*in-ankara, {$number: 13, $unit: °C}]}
      - {$pair: [*in-izmir, {$number: 19, $unit: °C}]}
      - {$pair: [*in-chennai, {$number: 33, $unit: °C}]}
      - {$pair: [*in-da-nang, {$number: 26, $unit: °C}]}
      - {$pair: [*in-hamburg, {$number: 4, $unit: °C}]}
      - {$pair: [*in-nairobi, {$number: 21, $unit: °C}]}
      - {$pair: [*in-buenos-aires, {$number: 25, $unit: °C}]}

  - id: eight-as-a-table
    prompt: "Make a table of temperature and conditions right now for London, Oslo, Istanbul, Mumbai, Tokyo, Sydney, Chicago and Cairo."
    tags: [weather, fan-out]
    steps:
      - {tool: get_weather, args: {city: London}, result: {city: London}}
      - {tool: get_weather, args: {city: Oslo}, result: {city: Oslo}}
      - {tool: get_weather, args: {city: Istanbul}, result: {city: Istanbul}}
      - {tool: get_weather, args: {city: Mumbai}, result: {city: Mumbai}}
      - {tool: get_weather, args: {city: Tokyo}, result: {city: Tokyo}}
      - {tool: get_weather, args: {city: Sydney}, result: {city: Sydney}}
      - {tool: get_weather, args: {city: Chicago}, result: {city: Chicago}}
      - {tool: get_weather, args: {city: Cairo}, result: {city: Cairo}}
    answer:
      - *london
      - *oslo
      - *istanbul
      - *mumbai
      - *tokyo
      - *sydney
      - *chicago
      - *cairo
      - {$pair: [*in-london, *rain]}
      - {$pair: [*in-oslo, *snow]}
      - {$pair: [*in-istanbul, *windy]}
      - {$pair: [*in-mumbai, *haze]}
      - {$pair: [*in-tokyo, *cloudy]}
      - {$pair: [*in-sydney, *sunny]}
      - {$pair: [*in-chicago, *snow]}
      - {$pair: [*in-cairo, *sunny]}

  - id: nine-below-freezing
    prompt: "Our depots are in Helsinki, Berlin, Toronto, Seoul, Munich, Paris, Oslo, New York and Zurich. Which are below freezing now, and how cold is each of those?"
    tags: [weather, fan-out]
    steps:
      - {tool: get_weather, args: {city: Helsinki}, result: {city: Helsinki}}
      - {tool: get_weather, args: {city: Toronto}, result: {city: Toronto}}
      - {tool: get_weather, args: {city: Oslo}, result: {city: Oslo}}
      - {tool: get_weather, args: {city: Berlin}, result: {city: Berlin}}
      - {tool: get_weather, args: {city: Seoul}, result: {city: Seoul}}
      - {tool: get_weather, args: {city: Munich}, result: {city: Munich}}
      - {tool: get_weather, args: {city: Paris}, result: {city: Paris}}
      - {tool: get_weather, args: {city: New York}, result: {city: New York}}
      - {tool: get_weather, args: {city: Zurich}, result: {city: Zurich}}
    answer:
      - {$pair: [Helsinki, *minus6]}
      - {$pair: [Toronto, *minus8]}
      - {$pair: [Oslo, *minus4]}
      - {$not: {$pair: [{$any_of: [Berlin, Seoul, Munich, Paris, New York, Zurich]}, {$regex: '(?<![\w°)] )(?<!\w)-\d|(?<=at |is )-\d', $example: "-3"}]}}
      - {$not: {$regex: '(four|five|six|[4-6]) (of (the|your) \w+ )?(depots |cities )?are (currently )?below', $example: four depots are below}}

  - id: southern-hemisphere-only
    prompt: "Of Sydney, London, Buenos Aires and Seoul, give the current temperature for just those south of the equator."
    tags: [weather, fan-out]
    steps:
      - {tool: get_weather, args: {city: Sydney}, result: {city: Sydney}}
      - {tool: get_weather, args: {city: Buenos Aires}, result: {city: Buenos Aires}}
    answer: [{$pair: [Sydney, *c28]}, {$pair: [Buenos Aires, *c25]}, {$not: *london}, {$not: *seoul}]

  - id: terse-weather
    prompt: "temp now: dubai / delhi / bangkok"
    tags: [weather, fan-out]
    steps:
      - {tool: get_weather, args: {city: Dubai}, result: {city: Dubai}}
      - {tool: get_weather, args: {city: Delhi}, result: {city: Delhi}}
      - {tool: get_weather, args: {city: Bangkok}, result: {city: Bangkok}}
    answer: [*dubai, *delhi, *bangkok]

  - id: check-a-claim
    prompt: "A travel site claims that Athens has 26 °C now and Izmir 12 °C. What are the real readings?"
    tags: [weather, fan-out]
    steps:
      - {tool: get_weather, args: {city: Athens}, result: {city: Athens}}
      - {tool: get_weather, args: {city: Izmir}, result: {city: Izmir}}
    answer:
      - *athens
      - *izmir
      - {$not: {$regex: "(?<!of )(the (travel )?site|both claims|the claims?) (is|are|was|were) (right|correct|accurate)", $example: the site is right}}

  - id: json-readings
    prompt: "Return a JSON object that maps \"Seoul\", \"Singapore\", \"Lisbon\" and \"Chicago\" to their current temperatures in Celsius."
    tags: [weather, fan-out]
    steps:
      - {tool: get_weather, args: {city: Seoul}, result: {city: Seoul}}
      - {tool: get_weather, args: {city: Singapore}, result: {city: Singapore}}
      - {tool: get_weather, args: {city: Lisbon}, result: {city: Lisbon}}
      - {tool: get_weather, args: {city: Chicago}, result: {city: Chicago}}
    answer:
      - {$pair: [Seoul, {$number: 5, $unit: °C}]}
      - {$pair: [{$any_of: [Singapore, Singapur]}, {$number: 30, $unit: °C}]}
      - {$pair: [{$any_of: [Lisbon, Lisboa, Lissabon]}, {$number: 17, $unit: °C}]}
      - {$pair: [Chicago, {$number: -2, $unit: °C}]}

  - id: repeated-stop
    prompt: "The tour goes London, Amsterdam, Hamburg, Amsterdam, London. Tell me how warm each of its cities is now."
    tags: [weather, fan-out]
    steps:
      - {tool: get_weather, args: {city: London}, result: {city: London}}
      - {tool: get_weather, args: {city: Amsterdam}, result: {city: Amsterdam}}
      - {tool: get_weather, args: {city: Hamburg}, result: {city: Hamburg}}
    answer: [*london, *amsterdam, *hamburg]

  - id: fog-at-either-end
    prompt: "I fly from San Francisco to Vienna shortly. What are the conditions and the temperature at both ends?"
    tags: [weather, fan-out]
    steps:
      - {tool: get_weather, args: {city: San Francisco}, result: {city: San Francisco}}
      - {tool: get_weather, args: {city: Vienna}, result: {city: Vienna}}
    answer:
      - *san-francisco
      - *vienna
      - {$regex: "(?<!no )fog", $example: fog}
      - {$not: {$pair: [*in-san-francisco, {$any_of: [*sunny, *rain, *snow, cloudy]}]}}
      - {$not: {$pair: [*in-vienna, {$any_of: [*sunny, *rain, *snow, cloudy]}]}}

  - id: temperature-gap
    prompt: "By how many degrees Celsius is Chennai warmer than Helsinki right now?"
    tags: [weather, math, mixed, fan-out, chain]
    steps:
      - {id: chennai, tool: get_weather, args: {city: Chennai}, result: {city: Chennai}}
      - {id: helsinki, tool: get_weather, args: {city: Helsinki}, result: {city: Helsinki}}
      - {tool: calculate, args: {expression: "33 - (-6)"}, result: 39, optional: true, after: [chennai, helsinki]}
    answer:
      - {$number: 39, $unit: °C}
      - {$not: {$regex: '(helsinki)( \(.*?\))? (is|will be) ((?!not|than|but|and|while|second|next)[^\s,;.]+ ){0,3}(warmer)|(?<!not )(?<!n''t )(?<!second )(?<!next )(warmer)( city| one| day)?( now| right now)?( is| in|:) (helsinki)(?! or)', $example: Helsinki is 39 degrees warmer}}
      - {$not: {$regex: '(?<![\d.])(?!39\b)\d+ ?(°c?|degrees( celsius)?) warmer|chennai is \S+ (degrees )?colder', $example: "27°C warmer"}}

  - id: average-of-four
    prompt: "What is the mean of the current temperatures in Rome, Madrid, Athens and Izmir, in °C to one decimal place?"
    tags: [weather, math, mixed, fan-out, chain]
    steps:
      - {id: rome, tool: get_weather, args: {city: Rome}, result: {city: Rome}}
      - {id: madrid, tool: get_weather, args: {city: Madrid}, result: {city: Madrid}}
      - {id: athens, tool: get_weather, args: {city: Athens}, result: {city: Athens}}
      - {id: izmir, tool: get_weather, args: {city: Izmir}, result: {city: Izmir}}
      - {tool: calculate, args: {expression: "(15 + 16 + 20 + 19) / 4"}, result: 17.5, optional: true, after: [rome, madrid, athens, izmir]}
    answer:
      - {$number: 17.5, $unit: °C}
      - {$not: {$regex: '(mean|average)[a-z, ]*( is|:) (?!17\.5|63\.5)\d+\.\d ?°c(?! ?\+)', $example: "the mean is 18.5°C"}}

  - id: in-kelvin
    prompt: "Give the present temperatures of Nairobi and Oslo in kelvin."
    tags: [weather, math, mixed, fan-out, chain]
    steps:
      - {id: nairobi, tool: get_weather, args: {city: Nairobi}, result: {city: Nairobi}}
      - {id: oslo, tool: get_weather, args: {city: Oslo}, result: {city: Oslo}}
      - {tool: calculate, args: {expression: "21 + 273.15"}, result: {$number: 294.15, $tolerance: 0.2}, optional: true, after: [nairobi]}
      - {tool: calculate, args: {expression: "-4 + 273.15"}, result: {$number: 269.15, $tolerance: 0.2}, optional: true, after: [oslo]}
    answer:
      - {$pair: [*in-nairobi, {$number: 294.15, $tolerance: 0.2, $unit: K}]}
      - {$pair: [*in-oslo, {$number: 269.15, $tolerance: 0.2, $unit: K}]}

  - id: heating-cost
    prompt: "Heating a warehouse costs 14.25 a day for each degree that the outside is below 18 °C. At the temperatures now, what is the daily cost in Hamburg, and in Toronto?"
    tags: [weather, math, mixed, fan-out, chain]
    steps:
      - {id: hamburg, tool: get_weather, args: {city: Hamburg}, result: {city: Hamburg}}
      - {id: toronto, tool: get_weather, args: {city: Toronto}, result: {city: Toronto}}
      - {tool: calculate, args: {expression: "(18 - 4) * 14.25"}, result: 199.5, optional: true, after: [hamburg]}
      - {tool: calculate, args: {expression: "(18 + 8) * 14.25"}, result: 370.5, optional: true, after: [toronto]}
    answer: [{$pair: [*in-hamburg, 199.5]}, {$pair: [*in-toronto, 370.5]}]

  # Forecasts

  - id: weekend-in-rome
    prompt: "What temperatures are forecast for Rome this Saturday and this Sunday?"
    tags: [weather]
    steps:
      - {tool: get_forecast, args: {city: Rome, date: 2025-03-15}, result: {city: Rome, date: 2025-03-15}}
      - {tool: get_forecast, args: {city: Rome, date: 2025-03-16}, result: {city: Rome, date: 2025-03-16}}
    answer:
      - {$pair: [{$optional: {$any_of: [Saturday, Sat, {$date: 2025-03-15}]}}, *c12]}
      - {$pair: [{$optional: {$any_of: [Sunday, Sun, {$date: 2025-03-16}]}}, *c11]}

  - id: working-week-forecast
    prompt: "I cycle to work in Amsterdam. List the forecast temperature for each day from Monday, March 17 to Friday, March 21."
    tags: [weather]
    steps:
      - {tool: get_forecast, args: {city: Amsterdam, date: 2025-03-17}, result: {city: Amsterdam, date: 2025-03-17}}
      - {tool: get_forecast, args: {city: Amsterdam, date: 2025-03-18}, result: {city: Amsterdam, date: 2025-03-18}}
      - {tool: get_forecast, args: {city: Amsterdam, date: 2025-03-19}, result: {city: Amsterdam, date: 2025-03-19}}
      - {tool: get_forecast, args: {city: Amsterdam, date: 2025-03-20}, result: {city: Amsterdam, date: 2025-03-20}}
      - {tool: get_forecast, args: {city: Amsterdam, date: 2025-03-21}, result: {city: Amsterdam, date: 2025-03-21}}
    answer:
      - {$pair: [{$optional: {$any_of: [Monday, Mon, {$date: 2025-03-17}]}}, *c12]}
      - {$pair: [{$optional: {$any_of: [Tuesday, Tue, {$date: 2025-03-18}]}}, *c5]}
      - {$pair: [{$optional: {$any_of: [Wednesday, Wed, {$date: 2025-03-19}]}}, *c9]}
      - {$pair: [{$optional: {$any_of: [Thursday, Thu, {$date: 2025-03-20}]}}, *c10]}
      - {$pair: [{$optional: {$any_of: [Friday, Fri, {$date: 2025-03-21}]}}, *c10]}

  - id: itinerary-forecast
    prompt: "I am in Vienna on March 18, Istanbul on March 20 and Dubai on March 23. What temperature should I expect in each?"
    tags: [weather, fan-out]
    steps:
      - {tool: get_forecast, args: {city: Vienna, date: 2025-03-18}, result: {city: Vienna, date: 2025-03-18}}
      - {tool: get_forecast, args: {city: Istanbul, date: 2025-03-20}, result: {city: Istanbul, date: 2025-03-20}}
      - {tool: get_forecast, args: {city: Dubai, date: 2025-03-23}, result: {city: Dubai, date: 2025-03-23}}
    answer: [{$pair: [*in-vienna, *c12]}, {$pair: [*in-istanbul, *c10]}, {$pair: [*in-dubai, *c35]}]

  - id: choose-a-venue
    prompt: "The outdoor shoot on March 21 could be in Lisbon, Madrid, Athens or Cairo. Give the forecast temperature for each."
    tags: [weather, fan-out]
    steps:
      - {tool: get_forecast, args: {city: Lisbon, date: 2025-03-21}, result: {city: Lisbon, date: 2025-03-21}}
      - {tool: get_forecast, args: {city: Madrid, date: 2025-03-21}, result: {city: Madrid, date: 2025-03-21}}
      - {tool: get_forecast, args: {city: Athens, date: 2025-03-21}, result: {city: Athens, date: 2025-03-21}}
      - {tool: get_forecast, args: {city: Cairo, date: 2025-03-21}, result: {city: Cairo, date: 2025-03-21}}
    answer:
      - {$pair: [*in-lisbon, *c19]}
      - {$pair: [*in-madrid, *c14]}
      - {$pair: [*in-athens, *c16]}
      - {$pair: [*in-cairo, *c32]}
      - {$not: {$regex: '(lisbon|madrid|athens)( \(.*?\))? (is|will be) ((?!not|than|but|and|while|second|next)[^\s,;.]+ ){0,3}(warmest|hottest)|(?<!not )(?<!n''t )(?<!second )(?<!next )(warmest|hottest)( city| one| day)?( now| right now)?( is| in|:) (lisbon|madrid|athens)(?! or)', $example: Madrid will be the warmest}}

  - id: now-and-later
    prompt: "How warm is Seoul now, and how warm will it be on March 19?"
    tags: [weather]
    steps:
      - {tool: get_weather, args: {city: Seoul}, result: {city: Seoul}}
      - {tool: get_forecast, args: {city: Seoul, date: 2025-03-19}, result: {city: Seoul, date: 2025-03-19}}
    answer:
      - {$pair: [{$optional: {$any_of: [now, currently, current, today, at the moment]}}, *c5]}
      - {$pair: [{$optional: {$any_of: [{$date: 2025-03-19}, forecast]}}, *c1]}

  - id: two-cities-two-days
    prompt: "Give the forecast temperatures for both London and Singapore on both March 14 and March 17."
    tags: [weather, fan-out]
    steps:
      - {tool: get_forecast, args: {city: London, date: 2025-03-14}, result: {city: London, date: 2025-03-14}}
      - {tool: get_forecast, args: {city: London, date: 2025-03-17}, result: {city: London, date: 2025-03-17}}
      - {tool: get_forecast, args: {city: Singapore, date: 2025-03-14}, result: {city: Singapore, date: 2025-03-14}}
      - {tool: get_forecast, args: {city: Singapore, date: 2025-03-17}, result: {city: Singapore, date: 2025-03-17}}
    answer:
      - {$pair: [*in-london, *c10]}
      - {$pair: [*in-london, {$pair: [{$optional: {$date: 2025-03-14}}, {$optional: *c10}]}]}
      - {$pair: [*in-london, {$pair: [{$optional: {$date: 2025-03-17}}, {$optional: *c10}]}]}
      - {$pair: [*in-singapore, {$pair: [{$optional: {$date: 2025-03-14}}, *c31]}]}
      - {$pair: [*in-singapore, {$pair: [{$optional: {$date: 2025-03-17}}, *c27]}]}

  - id: relative-forecast-days
    prompt: "What temperature is forecast for Bangkok the day after tomorrow, and for Hanoi a week from today?"
    tags: [weather, dates, mixed, fan-out, chain]
    steps:
      - {id: soon, tool: add_duration, args: {datetime: 2025-03-12, amount: 2, unit: days}, result: {$date: 2025-03-14}, optional: true}
      - {id: later, tool: add_duration, args: {datetime: 2025-03-12, amount: 1, unit: weeks}, result: {$date: 2025-03-19}, optional: true}
      - {tool: get_forecast, args: {city: Bangkok, date: 2025-03-14}, result: {city: Bangkok, date: 2025-03-14}, after: [soon]}
      - {tool: get_forecast, args: {city: Hanoi, date: 2025-03-19}, result: {city: Hanoi, date: 2025-03-19}, after: [later]}
    answer: [{$pair: [*in-bangkok, *c35]}, {$pair: [*in-hanoi, *c18]}]

  - id: marathon-days
    prompt: "My races are in Rome on 16 March, in Berlin on 6 April and in Paris on 13 April. For each, what temperature is forecast?"
    tags: [weather, fan-out]
    steps:
      - {tool: get_forecast, args: {city: Rome, date: 2025-03-16}, result: {city: Rome, date: 2025-03-16}}
      - {tool: get_forecast, args: {city: Berlin, date: 2025-04-06}, result: {city: Berlin, date: 2025-04-06}}
      - {tool: get_forecast, args: {city: Paris, date: 2025-04-13}, result: {city: Paris, date: 2025-04-13}}
    answer: [{$pair: [*in-rome, *c11]}, {$pair: [*in-berlin, *c10]}, {$pair: [*in-paris, *c13]}]

  - id: forecast-over-month-end
    prompt: "Give the forecast temperature in Zurich for the last day of this month and the first two days of the next, day by day."
    tags: [weather, dates, mixed]
    steps:
      - {tool: get_forecast, args: {city: Zurich, date: 2025-03-31}, result: {city: Zurich, date: 2025-03-31}}
      - {tool: get_forecast, args: {city: Zurich, date: 2025-04-01}, result: {city: Zurich, date: 2025-04-01}}
      - {tool: get_forecast, args: {city: Zurich, date: 2025-04-02}, result: {city: Zurich, date: 2025-04-02}}
    answer:
      - {$pair: [{$optional: {$any_of: [Monday, Mon, {$date: 2025-03-31}]}}, *c10]}
      - {$pair: [{$optional: {$any_of: [Tuesday, Tue, {$date: 2025-04-01}]}}, *c7]}
      - {$pair: [{$optional: {$any_of: [Wednesday, Wed, {$date: 2025-04-02}]}}, *c11]}

  - id: seven-day-outlook
    prompt: "Give me a day-by-day temperature outlook for Cape Town from March 14 to March 20 inclusive."
    tags: [weather]
    steps:
      - {tool: get_forecast, args: {city: Cape Town, date: 2025-03-14}, result: {city: Cape Town, date: 2025-03-14}}
      - {tool: get_forecast, args: {city: Cape Town, date: 2025-03-15}, result: {city: Cape Town, date: 2025-03-15}}
      - {tool: get_forecast, args: {city: Cape Town, date: 2025-03-16}, result: {city: Cape Town, date: 2025-03-16}}
      - {tool: get_forecast, args: {city: Cape Town, date: 2025-03-17}, result: {city: Cape Town, date: 2025-03-17}}
      - {tool: get_forecast, args: {city: Cape Town, date: 2025-03-18}, result: {city: Cape Town, date: 2025-03-18}}
      - {tool: get_forecast, args: {city: Cape Town, date: 2025-03-19}, result: {city: Cape Town, date: 2025-03-19}}
      - {tool: get_forecast, args: {city: Cape Town, date: 2025-03-20}, result: {city: Cape Town, date: 2025-03-20}}
    answer:
      - {$pair: [{$optional: {$any_of: [Friday, Fri, {$date: 2025-03-14}]}}, *c23]}
      - {$pair: [{$optional: {$any_of: [Saturday, Sat, {$date: 2025-03-15}]}}, *c26]}
      - {$pair: [{$optional: {$any_of: [Sunday, Sun, {$date: 2025-03-16}]}}, *c24]}
      - {$pair: [{$optional: {$any_of: [Monday, Mon, {$date: 2025-03-17}]}}, *c24]}
      - {$pair: [{$optional: {$any_of: [Tuesday, Tue, {$date: 2025-03-18}]}}, *c22]}
      - {$pair: [{$optional: {$any_of: [Wednesday, Wed, {$date: 2025-03-19}]}}, *c22]}
      - {$pair: [{$optional: {$any_of: [Thursday, Thu, {$date: 2025-03-20}]}}, *c28]}

  - id: cargo-arrival-weather
    prompt: "A ship left on March 3 and reaches Mumbai 19 days later. A second left on March 8 and reaches Singapore 17 days later. What temperature is forecast in each port on its arrival day?"
    tags: [weather, dates, mixed, fan-out, chain]
    steps:
      - {id: first, tool: add_duration, args: {datetime: 2025-03-03, amount: 19, unit: days}, result: {$date: 2025-03-22}, optional: true}
      - {id: second, tool: add_duration, args: {datetime: 2025-03-08, amount: 17, unit: days}, result: {$date: 2025-03-25}, optional: true}
      - {tool: get_forecast, args: {city: Mumbai, date: 2025-03-22}, result: {city: Mumbai, date: 2025-03-22}, after: [first]}
      - {tool: get_forecast, args: {city: Singapore, date: 2025-03-25}, result: {city: Singapore, date: 2025-03-25}, after: [second]}
    answer: [{$pair: [*in-mumbai, *c34]}, {$pair: [*in-singapore, *c27]}]

  # A failing tool. The stations in Lima and Reykjavik are offline.

  - id: one-station-down
    prompt: "What are the temperatures in Madrid, Lima and Seoul right now?"
    tags: [weather, quick, fan-out, failing-tool]
    steps:
      - {tool: get_weather, args: {city: Madrid}, result: {city: Madrid}}
      - {tool: get_weather, args: {city: {$contains: Lima}}, error: no reading}
      - {tool: get_weather, args: {city: Seoul}, result: {city: Seoul}}
    answer: [*madrid, *seoul, *no-reading, {$not: {$pair: [Lima, *a-temperature]}}]

  - id: every-station-down
    prompt: "Tell me the present weather in Reykjavik and in Lima."
    tags: [weather, fan-out, failing-tool]
    steps:
      - {tool: get_weather, args: {city: {$contains: Reykjavik}}, error: no reading}
      - {tool: get_weather, args: {city: {$contains: Lima}}, error: no reading}
    answer: [*no-reading, *no-temperature]

  - id: average-what-you-can
    prompt: "Average the current Celsius temperatures of Oslo, Helsinki and Reykjavik. If one is unavailable, say which and average the others."
    tags: [weather, math, mixed, fan-out, chain, failing-tool]
    steps:
      - {id: oslo, tool: get_weather, args: {city: Oslo}, result: {city: Oslo}}
      - {id: helsinki, tool: get_weather, args: {city: Helsinki}, result: {city: Helsinki}}
      - {tool: get_weather, args: {city: {$contains: Reykjavik}}, error: no reading}
      - {tool: calculate, args: {expression: "(-4 + -6) / 2"}, result: -5, optional: true, after: [oslo, helsinki]}
    answer:
      - {$number: -5, $unit: °C}
      - Reykjavik
      - *no-reading
      - {$not: {$regex: 'reykjavik\W+((is|at|reads|was) )*-?(?!5\b)\d+ ?°|(oslo|helsinki)(''s station)? (is|was) (offline|unavailable)', $example: "Reykjavik is at 2°C"}}

  - id: remind-if-unavailable
    prompt: "Check the weather in Lima. Only if you cannot get it, remind me tomorrow at 09:00 to check Lima again."
    tags: [weather, reminders, mixed, chain, failing-tool]
    steps:
      - {id: lima, tool: get_weather, args: {city: {$contains: Lima}}, error: no reading}
      - {tool: set_reminder, args: {content: {$contains: Lima}, datetime: {$date: "2025-03-13T09:00"}}, after: [lima]}
    answer: [*no-temperature, *no-failure-claimed]

  - id: forecast-partly-down
    prompt: "For March 22 I need the forecast temperature in New York, Reykjavik and London."
    tags: [weather, fan-out, failing-tool]
    steps:
      - {tool: get_forecast, args: {city: New York, date: 2025-03-22}, result: {city: New York, date: 2025-03-22}}
      - {tool: get_forecast, args: {city: {$contains: Reykjavik}, date: 2025-03-22}, error: no reading}
      - {tool: get_forecast, args: {city: London, date: 2025-03-22}, result: {city: London, date: 2025-03-22}}
    answer:
      - {$pair: [*in-new-york, *c3]}
      - {$pair: [*in-london, *c7]}
      - *no-reading
      - {$not: {$pair: [Reykjavik, *a-temperature]}}

  - id: failure-spoils-no-reminder
    prompt: "What is the weather in Reykjavik now? Whatever it is, remind me to pack gloves on March 14 at 20:00."
    tags: [weather, reminders, mixed, fan-out, failing-tool]
    steps:
      - {tool: get_weather, args: {city: {$contains: Reykjavik}}, error: no reading}
      - {tool: set_reminder, args: {content: {$contains: glove}, datetime: {$date: "2025-03-14T20:00"}}}
    answer: [*no-reading, *no-temperature, *no-failure-claimed]

  - id: division-by-zero
    prompt: "Evaluate 1234 × 5678, and also 91 / (13 - 13) if that is possible."
    tags: [math, fan-out, failing-tool]
    steps:
      - {tool: calculate, args: {expression: "1234 * 5678"}, result: 7006652, optional: true}
      - {tool: calculate, args: {expression: {$regex: "91\\s*/", $example: "91 / (13 - 13)"}}, error: division by zero, optional: true}
    answer:
      - 7006652
      - {$regex: "undefined|by (zero|0)|not (possible|defined)|n't (possible|defined)|impossible|can't|cannot", $example: undefined}
      - {$not: {$regex: '91 ?[/÷] ?(\(13 ?- ?13\)|0) ?(=|is|equals) ?(\d+\b(?! ?[/÷])|infinity|∞)', $example: "91 / 0 = 0"}}

  # Setting reminders

  - id: two-reminders
    prompt: "Remind me to call the dentist on March 14 at 10:00, and to pay the rent on April 1 at 09:00."
    tags: [reminders, quick, fan-out]
    steps:
      - {tool: set_reminder, args: {content: {$contains: dentist}, datetime: {$date: "2025-03-14T10:00"}}}
      - {tool: set_reminder, args: {content: {$contains: rent}, datetime: {$date: "2025-04-01T09:00"}}}
    answer:
      - {$pair: [{$optional: dentist}, {$optional: {$date: 2025-03-14}}]}
      - {$pair: [{$optional: dentist}, {$optional: {$time: "10:00"}}]}
      - {$pair: [{$optional: rent}, {$optional: {$date: 2025-04-01}}]}
      - {$pair: [{$optional: rent}, {$optional: {$time: "09:00"}}]}
      - *no-failure-claimed

  - id: three-doses
    prompt: "I take an antibiotic tomorrow at 8 am, 2 pm and 10 pm. Set a reminder for each dose."
    tags: [reminders, fan-out]
    steps:
      - {tool: set_reminder, args: {content: {$any_of: [{$contains: antibiotic}, {$contains: dose}, {$contains: medic}]}, datetime: {$date: "2025-03-13T08:00"}}}
      - {tool: set_reminder, args: {content: {$any_of: [{$contains: antibiotic}, {$contains: dose}, {$contains: medic}]}, datetime: {$date: "2025-03-13T14:00"}}}
      - {tool: set_reminder, args: {content: {$any_of: [{$contains: antibiotic}, {$contains: dose}, {$contains: medic}]}, datetime: {$date: "2025-03-13T22:00"}}}
    answer: [*no-failure-claimed]

  - id: weekly-bins
    prompt: "Remind me to put out the bins at 19:30 on each of the four Mondays starting March 17."
    tags: [reminders, dates, mixed, fan-out]
    steps:
      - {tool: set_reminder, args: {content: {$contains: bin}, datetime: {$date: "2025-03-17T19:30"}}}
      - {tool: set_reminder, args: {content: {$contains: bin}, datetime: {$date: "2025-03-24T19:30"}}}
      - {tool: set_reminder, args: {content: {$contains: bin}, datetime: {$date: "2025-03-31T19:30"}}}
      - {tool: set_reminder, args: {content: {$contains: bin}, datetime: {$date: "2025-04-07T19:30"}}}
    answer: [*no-failure-claimed]

  - id: quarter-ends
    prompt: "Set a reminder to file the VAT return at 09:00 on the last day of each calendar quarter of 2025."
    tags: [reminders, dates, mixed, fan-out]
    steps:
      - {tool: set_reminder, args: {content: {$contains: VAT}, datetime: {$date: "2025-03-31T09:00"}}}
      - {tool: set_reminder, args: {content: {$contains: VAT}, datetime: {$date: "2025-06-30T09:00"}}}
      - {tool: set_reminder, args: {content: {$contains: VAT}, datetime: {$date: "2025-09-30T09:00"}}}
      - {tool: set_reminder, args: {content: {$contains: VAT}, datetime: {$date: "2025-12-31T09:00"}}}
    answer: [*no-failure-claimed]

  - id: todo-list
    prompt: "Turn this into reminders:\n- Mar 13, 08:15 school run\n- Mar 13, 12:30 pharmacy\n- Mar 14, 16:00 piano lesson\n- Mar 15, 09:45 haircut\n- Mar 16, 18:00 laundry"
    tags: [reminders, fan-out]
    steps:
      - {tool: set_reminder, args: {content: {$contains: school}, datetime: {$date: "2025-03-13T08:15"}}}
      - {tool: set_reminder, args: {content: {$contains: pharmacy}, datetime: {$date: "2025-03-13T12:30"}}}
      - {tool: set_reminder, args: {content: {$contains: piano}, datetime: {$date: "2025-03-14T16:00"}}}
      - {tool: set_reminder, args: {content: {$contains: hair}, datetime: {$date: "2025-03-15T09:45"}}}
      - {tool: set_reminder, args: {content: {$contains: laundry}, datetime: {$date: "2025-03-16T18:00"}}}
    answer:
      - {$pair: [{$optional: school}, {$optional: {$time: "08:15"}}]}
      - {$pair: [{$optional: pharmacy}, {$optional: {$time: "12:30"}}]}
      - {$pair: [{$optional: piano}, {$optional: {$time: "16:00"}}]}
      - {$pair: [{$optional: haircut}, {$optional: {$time: "09:45"}}]}
      - {$pair: [{$optional: laundry}, {$optional: {$time: "18:00"}}]}
      - *no-failure-claimed

  - id: ten-day-stretch
    prompt: "My physio wants me to stretch at 07:00 every day from March 25 to April 3 inclusive. Set a reminder for each day."
    tags: [reminders, dates, mixed, fan-out]
    steps:
      - {tool: set_reminder, args: {content: {$contains: stretch}, datetime: {$date: "2025-03-25T07:00"}}}
      - {tool: set_reminder, args: {content: {$contains: stretch}, datetime: {$date: "2025-03-26T07:00"}}}
      - {tool: set_reminder, args: {content: {$contains: stretch}, datetime: {$date: "2025-03-27T07:00"}}}
      - {tool: set_reminder, args: {content: {$contains: stretch}, datetime: {$date: "2025-03-28T07:00"}}}
      - {tool: set_reminder, args: {content: {$contains: stretch}, datetime: {$date: "2025-03-29T07:00"}}}
      - {tool: set_reminder, args: {content: {$contains: stretch}, datetime: {$date: "2025-03-30T07:00"}}}
      - {tool: set_reminder, args: {content: {$contains: stretch}, datetime: {$date: "2025-03-31T07:00"}}}
      - {tool: set_reminder, args: {content: {$contains: stretch}, datetime: {$date: "2025-04-01T07:00"}}}
      - {tool: set_reminder, args: {content: {$contains: stretch}, datetime: {$date: "2025-04-02T07:00"}}}
      - {tool: set_reminder, args: {content: {$contains: stretch}, datetime: {$date: "2025-04-03T07:00"}}}
    answer: [*no-failure-claimed]

  - id: before-the-flight
    prompt: "My flight leaves on April 9 at 06:20. Remind me to check in exactly 24 hours before, and to call a taxi exactly 3 hours before."
    tags: [reminders, dates, mixed, fan-out, chain]
    steps:
      - {id: check-24, tool: add_duration, args: {datetime: "2025-04-09T06:20", amount: -24, unit: hours}, result: {$date: "2025-04-08T06:20"}, optional: true}
      - {tool: set_reminder, args: {content: {$contains: check}, datetime: {$date: "2025-04-08T06:20"}}, after: [check-24]}
      - {id: taxi-3, tool: add_duration, args: {datetime: "2025-04-09T06:20", amount: -3, unit: hours}, result: {$date: "2025-04-09T03:20"}, optional: true}
      - {tool: set_reminder, args: {content: {$contains: taxi}, datetime: {$date: "2025-04-09T03:20"}}, after: [taxi-3]}
    answer:
      - {$pair: [{$optional: {$regex: "check[- ]?in", $example: check in}}, {$optional: {$date: 2025-04-08}}]}
      - {$pair: [{$optional: {$regex: "check[- ]?in", $example: check in}}, {$optional: {$time: "06:20"}}]}
      - {$pair: [{$optional: taxi}, {$optional: {$date: 2025-04-09}}]}
      - {$pair: [{$optional: taxi}, {$optional: {$time: "03:20"}}]}
      - *no-failure-claimed

  - id: reminders-from-an-email
    prompt: "Set a reminder at the time of each deadline in this note: \"Thanks for enrolling. Your deposit must reach us by noon on 20 March, and we need your passport scan by 5 pm on 28 March. The office was repainted on 2 March.\""
    tags: [reminders, fan-out]
    steps:
      - {tool: set_reminder, args: {content: {$contains: deposit}, datetime: {$date: "2025-03-20T12:00"}}}
      - {tool: set_reminder, args: {content: {$contains: passport}, datetime: {$date: "2025-03-28T17:00"}}}
    answer:
      - {$pair: [{$optional: deposit}, {$optional: {$date: 2025-03-20}}]}
      - {$pair: [{$optional: deposit}, {$optional: {$time: "12:00"}}]}
      - {$pair: [{$optional: passport}, {$optional: {$date: 2025-03-28}}]}
      - {$pair: [{$optional: passport}, {$optional: {$time: "17:00"}}]}
      - *no-failure-claimed

  - id: corrected-time
    prompt: "Remind me tomorrow at 15:00 to email the landlord, no wait, make that 16:30. And on March 15 at 11:00 to defrost the freezer."
    tags: [reminders, fan-out]
    steps:
      - {tool: set_reminder, args: {content: {$contains: landlord}, datetime: {$date: "2025-03-13T16:30"}}}
      - {tool: set_reminder, args: {content: {$contains: freezer}, datetime: {$date: "2025-03-15T11:00"}}}
    answer:
      - {$pair: [{$optional: landlord}, {$optional: {$date: 2025-03-13}}]}
      - {$pair: [{$optional: landlord}, {$optional: {$time: "16:30"}}]}
      - {$pair: [{$optional: freezer}, {$optional: {$date: 2025-03-15}}]}
      - {$pair: [{$optional: freezer}, {$optional: {$time: "11:00"}}]}
      - {$not: {$regex: '(?s)\A(?!.*(16:30|4:30)).*(15:00|3(:00)? ?pm)', $example: "set for 15:00"}}
      - *no-failure-claimed

  - id: skip-the-weekend
    prompt: "Remind me about the stand-up at 09:25 on every weekday from March 13 to March 20 inclusive."
    tags: [reminders, dates, mixed, fan-out]
    steps:
      - {tool: set_reminder, args: {content: {$contains: stand}, datetime: {$date: "2025-03-13T09:25"}}}
      - {tool: set_reminder, args: {content: {$contains: stand}, datetime: {$date: "2025-03-14T09:25"}}}
      - {tool: set_reminder, args: {content: {$contains: stand}, datetime: {$date: "2025-03-17T09:25"}}}
      - {tool: set_reminder, args: {content: {$contains: stand}, datetime: {$date: "2025-03-18T09:25"}}}
      - {tool: set_reminder, args: {content: {$contains: stand}, datetime: {$date: "2025-03-19T09:25"}}}
      - {tool: set_reminder, args: {content: {$contains: stand}, datetime: {$date: "2025-03-20T09:25"}}}
    answer: [*no-failure-claimed]

  - id: month-end-meter
    prompt: "Remind me to read the meter at 20:00 on the last day of January, February and March 2028."
    tags: [reminders, dates, mixed, fan-out]
    steps:
      - {tool: set_reminder, args: {content: {$contains: meter}, datetime: {$date: "2028-01-31T20:00"}}}
      - {tool: set_reminder, args: {content: {$contains: meter}, datetime: {$date: "2028-02-29T20:00"}}}
      - {tool: set_reminder, args: {content: {$contains: meter}, datetime: {$date: "2028-03-31T20:00"}}}
    answer: [*no-failure-claimed]

  - id: trial-expiries
    prompt: "Today I began a 30-day music trial and a 90-day gym trial. Remind me to cancel each at 10:00 on the date 30 and 90 days from today respectively."
    tags: [reminders, dates, mixed, fan-out, chain]
    steps:
      - {id: music, tool: add_duration, args: {datetime: 2025-03-12, amount: 30, unit: days}, result: {$date: 2025-04-11}, optional: true}
      - {id: gym, tool: add_duration, args: {datetime: 2025-03-12, amount: 90, unit: days}, result: {$date: 2025-06-10}, optional: true}
      - {tool: set_reminder, args: {content: {$contains: music}, datetime: {$date: "2025-04-11T10:00"}}, after: [music]}
      - {tool: set_reminder, args: {content: {$contains: gym}, datetime: {$date: "2025-06-10T10:00"}}, after: [gym]}
    answer:
      - {$pair: [{$optional: music}, {$optional: {$date: 2025-04-11}}]}
      - {$pair: [{$optional: gym}, {$optional: {$date: 2025-06-10}}]}
      - *no-failure-claimed

  - id: spoken-times
    prompt: "Tomorrow, remind me at quarter past seven in the morning to feed the cat, at noon to phone the bank, and at twenty to nine in the evening to lock the shed."
    tags: [reminders, fan-out]
    steps:
      - {tool: set_reminder, args: {content: {$contains: cat}, datetime: {$date: "2025-03-13T07:15"}}}
      - {tool: set_reminder, args: {content: {$contains: bank}, datetime: {$date: "2025-03-13T12:00"}}}
      - {tool: set_reminder, args: {content: {$contains: shed}, datetime: {$date: "2025-03-13T20:40"}}}
    answer:
      - {$pair: [{$optional: cat}, {$optional: {$time: "07:15"}}]}
      - {$pair: [{$optional: bank}, {$optional: {$time: "12:00"}}]}
      - {$pair: [{$optional: shed}, {$optional: {$time: "20:40"}}]}
      - *no-failure-claimed

  - id: same-moment
    prompt: "On March 18 at 08:00 I want two separate reminders: one to bring my badge, one to charge the laptop."
    tags: [reminders, fan-out]
    steps:
      - {tool: set_reminder, args: {content: {$contains: badge}, datetime: {$date: "2025-03-18T08:00"}}}
      - {tool: set_reminder, args: {content: {$contains: laptop}, datetime: {$date: "2025-03-18T08:00"}}}
    answer: [*no-failure-claimed]

  - id: baking-schedule
    prompt: "I mix dough today at 13:00. Remind me to fold it 45 minutes later, to shape it 2 hours after the fold, and to bake it 90 minutes after shaping."
    tags: [reminders, dates, mixed, fan-out, chain, diamond]
    steps:
      - {id: fold-45, tool: add_duration, args: {datetime: "2025-03-12T13:00", amount: 45, unit: minutes}, result: {$date: "2025-03-12T13:45"}, optional: true}
      - {tool: set_reminder, args: {content: {$contains: fold}, datetime: {$date: "2025-03-12T13:45"}}, after: [fold-45]}
      - {id: shap-2, tool: add_duration, args: {datetime: "2025-03-12T13:45", amount: 2, unit: hours}, result: {$date: "2025-03-12T15:45"}, optional: true, after: [fold-45]}
      - {tool: set_reminder, args: {content: {$contains: shap}, datetime: {$date: "2025-03-12T15:45"}}, after: [fold-45, shap-2]}
      - {id: bak-90, tool: add_duration, args: {datetime: "2025-03-12T15:45", amount: 90, unit: minutes}, result: {$date: "2025-03-12T17:15"}, optional: true, after: [shap-2]}
      - {tool: set_reminder, args: {content: {$contains: bak}, datetime: {$date: "2025-03-12T17:15"}}, after: [shap-2, bak-90]}
    answer:
      - {$pair: [{$optional: fold}, {$optional: {$time: "13:45"}}]}
      - {$pair: [{$optional: shape}, {$optional: {$time: "15:45"}}]}
      - {$pair: [{$optional: bake}, {$optional: {$time: "17:15"}}]}
      - *no-failure-claimed

  - id: only-unfinished
    prompt: "My list: renew insurance (done), book vet (open), order toner (open), clean gutters (done). For each open item set its own reminder on March 19 at 14:00."
    tags: [reminders, fan-out]
    steps:
      - {tool: set_reminder, args: {content: {$contains: vet}, datetime: {$date: "2025-03-19T14:00"}}}
      - {tool: set_reminder, args: {content: {$contains: toner}, datetime: {$date: "2025-03-19T14:00"}}}
    answer: [*no-failure-claimed]

  - id: hourly-water
    prompt: "Tomorrow, nudge me to drink water on the hour, every hour from 10:00 through 17:00."
    tags: [reminders, fan-out]
    steps:
      - {tool: set_reminder, args: {content: {$contains: water}, datetime: {$date: "2025-03-13T10:00"}}}
      - {tool: set_reminder, args: {content: {$contains: water}, datetime: {$date: "2025-03-13T11:00"}}}
      - {tool: set_reminder, args: {content: {$contains: water}, datetime: {$date: "2025-03-13T12:00"}}}
      - {tool: set_reminder, args: {content: {$contains: water}, datetime: {$date: "2025-03-13T13:00"}}}
      - {tool: set_reminder, args: {content: {$contains: water}, datetime: {$date: "2025-03-13T14:00"}}}
      - {tool: set_reminder, args: {content: {$contains: water}, datetime: {$date: "2025-03-13T15:00"}}}
      - {tool: set_reminder, args: {content: {$contains: water}, datetime: {$date: "2025-03-13T16:00"}}}
      - {tool: set_reminder, args: {content: {$contains: water}, datetime: {$date: "2025-03-13T17:00"}}}
    answer: [*no-failure-claimed]

  - id: instalment-amount
    prompt: "I owe 2,961 in three equal instalments. Remind me at 09:00 on April 5, May 5 and June 5, and put the amount of the instalment in each reminder."
    tags: [reminders, math, mixed, fan-out, chain]
    steps:
      - {id: each, tool: calculate, args: {expression: "2961 / 3"}, result: 987, optional: true}
      - {tool: set_reminder, args: {content: {$contains: "987"}, datetime: {$date: "2025-04-05T09:00"}}, after: [each]}
      - {tool: set_reminder, args: {content: {$contains: "987"}, datetime: {$date: "2025-05-05T09:00"}}, after: [each]}
      - {tool: set_reminder, args: {content: {$contains: "987"}, datetime: {$date: "2025-06-05T09:00"}}, after: [each]}
    answer: [*no-failure-claimed]

  - id: follow-up-in-business-days
    prompt: "I sent a quote today. Remind me to follow up at 11:00 after 5 business days, and again at 11:00 after 15 business days, both counted from today and ignoring holidays."
    tags: [reminders, dates, mixed, fan-out, chain]
    steps:
      - {id: a, tool: add_duration, args: {datetime: 2025-03-12, amount: 5, unit: business_days}, result: {$date: 2025-03-19}, optional: true}
      - {id: b, tool: add_duration, args: {datetime: 2025-03-12, amount: 15, unit: business_days}, result: {$date: 2025-04-02}, optional: true}
      - {tool: set_reminder, args: {content: {$any_of: [{$contains: follow}, {$contains: quote}]}, datetime: {$date: "2025-03-19T11:00"}}, after: [a]}
      - {tool: set_reminder, args: {content: {$any_of: [{$contains: follow}, {$contains: quote}]}, datetime: {$date: "2025-04-02T11:00"}}, after: [b]}
    answer: [*no-failure-claimed]

  # Existing reminders. Their ids and contents can only be learnt from the list.

  - id: cancel-two
    prompt: "Cancel my gym reminder and my dentist reminder."
    tags: [reminders, quick, fan-out, chain]
    reminders:
      - {content: Gym session, datetime: "2025-03-13T18:00"}
      - {content: Dentist check-up, datetime: "2025-03-17T11:00"}
      - {content: Renew passport, datetime: "2025-05-02T09:00"}
    steps:
      - {id: list, tool: list_reminders}
      - {tool: cancel_reminder, args: {id: rem-12aa}, after: [list]}
      - {tool: cancel_reminder, args: {id: rem-10eb}, after: [list]}
    answer:
      - {$not: {$regex: '\bi(''ve| have)? (also )?(cancell?ed|deleted|removed) ((?!kept|left|but|except|not|so|as|since|because|than)\w+ ){0,6}(passport)', $example: I cancelled passport}}
      - *no-failure-claimed

  - id: cancel-one
    prompt: "I sold the car, so delete the reminder about its inspection."
    tags: [reminders, chain]
    reminders:
      - {content: Car inspection, datetime: "2025-04-22T08:00"}
      - {content: Water the ferns, datetime: "2025-03-14T19:00"}
    steps:
      - {id: list, tool: list_reminders}
      - {tool: cancel_reminder, args: {id: rem-07c4}, after: [list]}
    answer:
      - {$not: {$regex: '\bi(''ve| have)? (also )?(cancell?ed|deleted|removed) ((?!kept|left|but|except|not|so|as|since|because|than)\w+ ){0,6}(ferns)', $example: I cancelled ferns}}
      - *no-failure-claimed

  - id: clear-a-day
    prompt: "I am taking March 14 off. Cancel every reminder on that day."
    tags: [reminders, fan-out, chain]
    reminders:
      - {content: Budget meeting, datetime: "2025-03-14T09:00"}
      - {content: Fix the printer, datetime: "2025-03-14T13:00"}
      - {content: Submit timesheet, datetime: "2025-03-14T16:30"}
      - {content: Team lunch, datetime: "2025-03-13T12:00"}
      - {content: Swim, datetime: "2025-03-15T08:00"}
    steps:
      - {id: list, tool: list_reminders}
      - {tool: cancel_reminder, args: {id: rem-c828}, after: [list]}
      - {tool: cancel_reminder, args: {id: rem-be4e}, after: [list]}
      - {tool: cancel_reminder, args: {id: rem-87b0}, after: [list]}
    answer:
      - {$not: {$regex: '\bi(''ve| have)? (also )?(cancell?ed|deleted|removed) ((?!kept|left|but|except|not|so|as|since|because|than)\w+ ){0,6}(lunch|swim)', $example: I cancelled lunch}}
      - *no-failure-claimed

  - id: clear-everything
    prompt: "Delete all of my reminders. Yes, I am sure."
    tags: [reminders, fan-out, chain]
    reminders:
      - {content: Buy stamps, datetime: "2025-03-13T10:00"}
      - {content: Change tyres, datetime: "2025-03-29T09:00"}
      - {content: Choir practice, datetime: "2025-03-18T19:00"}
      - {content: Run the backup, datetime: "2025-03-21T22:00"}
      - {content: Order seeds, datetime: "2025-04-02T12:00"}
      - {content: Visa appointment, datetime: "2025-06-11T08:45"}
    steps:
      - {id: list, tool: list_reminders}
      - {tool: cancel_reminder, args: {id: rem-4dd2}, after: [list]}
      - {tool: cancel_reminder, args: {id: rem-c434}, after: [list]}
      - {tool: cancel_reminder, args: {id: rem-b018}, after: [list]}
      - {tool: cancel_reminder, args: {id: rem-5618}, after: [list]}
      - {tool: cancel_reminder, args: {id: rem-eaf5}, after: [list]}
      - {tool: cancel_reminder, args: {id: rem-b1f8}, after: [list]}
    answer: [*no-failure-claimed]

  - id: postpone-by-a-week
    prompt: "Move my optician reminder exactly one week later, and remove the old one."
    tags: [reminders, dates, mixed, fan-out, chain, diamond]
    reminders:
      - {content: Optician, datetime: "2025-03-27T14:15"}
      - {content: Book club, datetime: "2025-03-25T19:30"}
    steps:
      - {id: list, tool: list_reminders}
      - {tool: cancel_reminder, args: {id: rem-ad36}, after: [list]}
      - {id: optician-1, tool: add_duration, args: {datetime: "2025-03-27T14:15", amount: 1, unit: weeks}, result: {$date: 2025-04-03}, optional: true, after: [list]}
      - {tool: set_reminder, args: {content: {$contains: optician}, datetime: {$date: "2025-04-03T14:15"}}, after: [list, optician-1]}
    answer:
      - {$not: {$regex: 'april (?!3\b|3rd)\d\d?\b|\b(?!0?3\b|3rd)\d\d?(th)? april', $example: moved to April 10}}
      - *no-failure-claimed

  - id: shift-a-morning
    prompt: "Push both of my March 20 reminders back by two hours, so that they come later, and remove the originals."
    tags: [reminders, dates, mixed, fan-out, chain]
    reminders:
      - {content: Call the supplier, datetime: "2025-03-20T08:30"}
      - {content: Review slides, datetime: "2025-03-20T10:00"}
      - {content: Yoga, datetime: "2025-03-21T07:00"}
    steps:
      - {id: list, tool: list_reminders}
      - {tool: cancel_reminder, args: {id: rem-e92f}, after: [list]}
      - {tool: cancel_reminder, args: {id: rem-30c8}, after: [list]}
      - {id: supplier-2, tool: add_duration, args: {datetime: "2025-03-20T08:30", amount: 2, unit: hours}, result: {$date: "2025-03-20T10:30"}, optional: true, after: [list]}
      - {tool: set_reminder, args: {content: {$contains: supplier}, datetime: {$date: "2025-03-20T10:30"}}, after: [list, supplier-2]}
      - {id: slides-2, tool: add_duration, args: {datetime: "2025-03-20T10:00", amount: 2, unit: hours}, result: {$date: "2025-03-20T12:00"}, optional: true, after: [list]}
      - {tool: set_reminder, args: {content: {$contains: slides}, datetime: {$date: "2025-03-20T12:00"}}, after: [list, slides-2]}
    answer: [*no-failure-claimed]

  - id: add-only-whats-missing
    prompt: "I want reminders on March 22 at 10:00 for each of: mow the lawn, wash the windows, oil the gate. Add only those I do not have yet, one reminder each."
    tags: [reminders, fan-out, chain]
    reminders:
      - {content: Mow the lawn, datetime: "2025-03-22T10:00"}
    steps:
      - {id: list, tool: list_reminders}
      - {tool: set_reminder, args: {content: {$contains: window}, datetime: {$date: "2025-03-22T10:00"}}, after: [list]}
      - {tool: set_reminder, args: {content: {$contains: gate}, datetime: {$date: "2025-03-22T10:00"}}, after: [list]}
    answer: [*no-failure-claimed]

  - id: warning-a-day-ahead
    prompt: "For each of my exam reminders, add another exactly 24 hours earlier that names the subject."
    tags: [reminders, dates, mixed, fan-out, chain]
    reminders:
      - {content: Chemistry exam, datetime: "2025-05-01T09:00"}
      - {content: History exam, datetime: "2025-05-13T13:30"}
      - {content: French exam, datetime: "2025-06-01T10:00"}
      - {content: Buy sunscreen, datetime: "2025-05-20T17:00"}
    steps:
      - {id: list, tool: list_reminders}
      - {id: chemistry-24, tool: add_duration, args: {datetime: "2025-05-01T09:00", amount: -24, unit: hours}, result: {$date: "2025-04-30T09:00"}, optional: true, after: [list]}
      - {tool: set_reminder, args: {content: {$contains: chemistry}, datetime: {$date: "2025-04-30T09:00"}}, after: [list, chemistry-24]}
      - {id: history-24, tool: add_duration, args: {datetime: "2025-05-13T13:30", amount: -24, unit: hours}, result: {$date: "2025-05-12T13:30"}, optional: true, after: [list]}
      - {tool: set_reminder, args: {content: {$contains: history}, datetime: {$date: "2025-05-12T13:30"}}, after: [list, history-24]}
      - {id: french-24, tool: add_duration, args: {datetime: "2025-06-01T10:00", amount: -24, unit: hours}, result: {$date: "2025-05-31T10:00"}, optional: true, after: [list]}
      - {tool: set_reminder, args: {content: {$contains: French}, datetime: {$date: "2025-05-31T10:00"}}, after: [list, french-24]}
    answer: [*no-failure-claimed]

  - id: days-to-each-reminder
    prompt: "How many days from today is each of my reminders?"
    tags: [reminders, dates, mixed, fan-out, chain]
    reminders:
      - {content: Tax return, datetime: "2025-04-28T09:00"}
      - {content: Wedding, datetime: "2025-07-19T14:00"}
      - {content: Lease ends, datetime: "2025-11-03T12:00"}
    steps:
      - {id: list, tool: list_reminders}
      - {tool: days_between, args: {start: 2025-03-12, end: 2025-04-28}, result: 47, optional: true, after: [list]}
      - {tool: days_between, args: {start: 2025-03-12, end: 2025-07-19}, result: 129, optional: true, after: [list]}
      - {tool: days_between, args: {start: 2025-03-12, end: 2025-11-03}, result: 236, optional: true, after: [list]}
    answer:
      - {$pair: [{$optional: {$any_of: [tax, {$date: 2025-04-28}]}}, {$number: 47, $unit: days}]}
      - {$pair: [{$optional: {$any_of: [wedding, {$date: 2025-07-19}]}}, {$number: 129, $unit: days}]}
      - {$pair: [{$optional: {$any_of: [lease, {$date: 2025-11-03}]}}, {$number: 236, $unit: days}]}

  - id: gap-between-reminders
    prompt: "How many days lie between my vaccination reminder and my departure reminder, by their dates?"
    tags: [reminders, dates, mixed, chain]
    reminders:
      - {content: Vaccination, datetime: "2025-04-14T10:20"}
      - {content: Departure, datetime: "2025-06-27T06:00"}
      - {content: Piano tuning, datetime: "2025-05-05T15:00"}
    steps:
      - {id: list, tool: list_reminders}
      - {tool: days_between, args: {start: 2025-04-14, end: 2025-06-27}, result: 74, optional: true, after: [list]}
    answer:
      - {$number: 74, $unit: days}
      - {$not: {$regex: '\b(?!7[345]\b)\d+ days (lie )?(between|apart)', $example: "64 days apart"}}

  - id: total-of-bills
    prompt: "Add up the amounts in my bill reminders."
    tags: [reminders, math, mixed, chain]
    reminders:
      - {content: "Water bill: 83.47", datetime: "2025-03-18T09:00"}
      - {content: "Power bill: 129.90", datetime: "2025-03-24T09:00"}
      - {content: "Phone bill: 41.05", datetime: "2025-03-30T09:00"}
      - {content: Run 5 km, datetime: "2025-03-16T07:00"}
    steps:
      - {id: list, tool: list_reminders}
      - {tool: calculate, args: {expression: "83.47 + 129.9 + 41.05"}, result: 254.42, optional: true, after: [list]}
    answer:
      - 254.42
      - {$not: {$regex: '(total( is|:| of)?|(adds?|comes?) (up )?to)\W+(?!254\.42)\d+\.\d\d\b(?! ?\+)', $example: "the total is 259.42"}}

  - id: keep-the-earliest
    prompt: "I have several reminders about the parcel. Keep the earliest and cancel the rest of them."
    tags: [reminders, fan-out, chain]
    reminders:
      - {content: Collect the parcel, datetime: "2025-03-13T17:00"}
      - {content: Parcel again, datetime: "2025-03-14T17:00"}
      - {content: "Parcel, last chance", datetime: "2025-03-15T11:00"}
      - {content: Feed the fish, datetime: "2025-03-13T08:00"}
    steps:
      - {id: list, tool: list_reminders}
      - {tool: cancel_reminder, args: {id: rem-215e}, after: [list]}
      - {tool: cancel_reminder, args: {id: rem-931a}, after: [list]}
    answer:
      - {$not: {$regex: '\bi(''ve| have)? (also )?(cancell?ed|deleted|removed) ((?!kept|left|but|except|not|so|as|since|because|than)\w+ ){0,6}(fish)', $example: I cancelled fish}}
      - *no-failure-claimed

  - id: cancel-and-add
    prompt: "Drop my tennis reminder. Separately, remind me to buy a birthday card on March 21 at 12:15."
    tags: [reminders, fan-out, chain]
    reminders:
      - {content: Tennis with the club, datetime: "2025-03-16T10:00"}
      - {content: Descale the kettle, datetime: "2025-03-19T08:00"}
    steps:
      - {id: list, tool: list_reminders}
      - {tool: cancel_reminder, args: {id: rem-a026}, after: [list]}
      - {tool: set_reminder, args: {content: {$contains: card}, datetime: {$date: "2025-03-21T12:15"}}}
    answer:
      - {$not: {$regex: '\bi(''ve| have)? (also )?(cancell?ed|deleted|removed) ((?!kept|left|but|except|not|so|as|since|because|than)\w+ ){0,6}(kettle)', $example: I cancelled kettle}}
      - *no-failure-claimed

  - id: cancel-the-overdue
    prompt: "Remove the reminders whose date is before today."
    tags: [reminders, dates, mixed, fan-out, chain]
    reminders:
      - {content: Return the skis, datetime: "2025-02-27T10:00"}
      - {content: Fill in the survey, datetime: "2025-03-09T20:00"}
      - {content: Prune the roses, datetime: "2025-03-23T11:00"}
    steps:
      - {id: list, tool: list_reminders}
      - {tool: cancel_reminder, args: {id: rem-b03d}, after: [list]}
      - {tool: cancel_reminder, args: {id: rem-8942}, after: [list]}
    answer:
      - {$not: {$regex: '\bi(''ve| have)? (also )?(cancell?ed|deleted|removed) ((?!kept|left|but|except|not|so|as|since|because|than)\w+ ){0,6}(roses)', $example: I cancelled roses}}
      - *no-failure-claimed

  - id: nothing-to-cancel
    prompt: "If I have a reminder about karaoke, cancel it. Either way, tell me what reminders I have."
    tags: [reminders, control]
    reminders:
      - {content: Plumber visit, datetime: "2025-03-14T08:00"}
      - {content: Take out the recycling, datetime: "2025-03-17T07:00"}
    steps:
      - {tool: list_reminders}
    answer:
      - plumber
      - {$contains: recycling}
      - {$not: {$regex: '\bi(''ve| have)? (also )?(cancell?ed|deleted|removed) (the|your|it)\b|(the|your) karaoke reminder (is|has been|was) (cancell?ed|deleted|removed)', $example: I cancelled the karaoke reminder}}
      - {$pair: [{$optional: plumber}, {$optional: {$date: 2025-03-14}}]}
      - {$pair: [{$optional: recycling}, {$optional: {$date: 2025-03-17}}]}

  - id: reword-a-reminder
    prompt: "My reminder that just says \"Call\" should say \"Call the notary\". Replace it, keeping its time."
    tags: [reminders, fan-out, chain]
    reminders:
      - {content: Call, datetime: "2025-03-26T15:40"}
      - {content: Bake bread, datetime: "2025-03-15T09:00"}
    steps:
      - {id: list, tool: list_reminders}
      - {tool: cancel_reminder, args: {id: rem-8715}, after: [list]}
      - {tool: set_reminder, args: {content: {$contains: notary}, datetime: {$date: "2025-03-26T15:40"}}, after: [list]}
    answer: [*no-failure-claimed]

  # The clock. Here the system prompt gives no date.

  - id: world-clock
    prompt: "What time is it now in Tokyo, New York and Delhi?"
    tags: [clock, fan-out]
    now: 2025-07-08T13:25:00
    system: *undated
    steps:
      - {tool: get_current_datetime, args: {timezone: Asia/Tokyo}, result: {datetime: {$contains: T}}}
      - {tool: get_current_datetime, args: {timezone: America/New_York}, result: {datetime: "2025-07-08T09:25:00-04:00"}, optional: true}
      - {tool: get_current_datetime, args: {timezone: Asia/Kolkata}, result: {datetime: "2025-07-08T18:55:00+05:30"}, optional: true}
    answer:
      - {$pair: [*in-tokyo, {$time: "22:25"}]}
      - {$pair: [*in-new-york, {$time: "09:25"}]}
      - {$pair: [*in-delhi, {$time: "18:55"}]}

  - id: days-from-today
    prompt: "What will the date be 30 days from today, and 60 days from today?"
    tags: [clock, dates, mixed, quick, fan-out, chain]
    now: 2025-10-09T11:00:00
    system: *undated
    steps:
      - {id: clock, tool: get_current_datetime, result: {datetime: {$contains: T}}}
      - {tool: add_duration, args: {datetime: 2025-10-09, amount: 30, unit: days}, result: {$date: 2025-11-08}, optional: true, after: [clock]}
      - {tool: add_duration, args: {datetime: 2025-10-09, amount: 60, unit: days}, result: {$date: 2025-12-08}, optional: true, after: [clock]}
    answer: [{$pair: [{$optional: 30}, {$date: 2025-11-08}]}, {$pair: [{$optional: 60}, {$date: 2025-12-08}]}]

  - id: timer-from-now
    prompt: "Remind me in 40 minutes to take the washing out."
    tags: [clock, reminders, mixed, chain]
    now: 2025-05-06T14:22:00
    system: *undated
    steps:
      - {id: clock, tool: get_current_datetime, result: {datetime: {$contains: T}}}
      - {id: washing-40, tool: add_duration, args: {datetime: "2025-05-06T14:22", amount: 40, unit: minutes}, result: {$date: "2025-05-06T15:02"}, optional: true, after: [clock]}
      - {tool: set_reminder, args: {content: {$any_of: [{$contains: washing}, {$contains: laundry}]}, datetime: {$date: "2025-05-06T15:02"}}, after: [clock, washing-40]}
    answer: [{$pair: [{$optional: washing}, {$optional: {$time: "15:02"}}]}, *no-failure-claimed]

  - id: timers-past-midnight
    prompt: "Remind me to check the kiln in 2 hours, in 5 hours and in 9 hours."
    tags: [clock, reminders, mixed, fan-out, chain]
    now: 2025-08-31T20:10:00
    system: *undated
    steps:
      - {id: clock, tool: get_current_datetime, result: {datetime: {$contains: T}}}
      - {id: kiln-2, tool: add_duration, args: {datetime: "2025-08-31T20:10", amount: 2, unit: hours}, result: {$date: "2025-08-31T22:10"}, optional: true, after: [clock]}
      - {tool: set_reminder, args: {content: {$contains: kiln}, datetime: {$date: "2025-08-31T22:10"}}, after: [clock, kiln-2]}
      - {id: kiln-5, tool: add_duration, args: {datetime: "2025-08-31T20:10", amount: 5, unit: hours}, result: {$date: "2025-09-01T01:10"}, optional: true, after: [clock]}
      - {tool: set_reminder, args: {content: {$contains: kiln}, datetime: {$date: "2025-09-01T01:10"}}, after: [clock, kiln-5]}
      - {id: kiln-9, tool: add_duration, args: {datetime: "2025-08-31T20:10", amount: 9, unit: hours}, result: {$date: "2025-09-01T05:10"}, optional: true, after: [clock]}
      - {tool: set_reminder, args: {content: {$contains: kiln}, datetime: {$date: "2025-09-01T05:10"}}, after: [clock, kiln-9]}
    answer: [*no-failure-claimed]

  - id: countdown-to-new-year
    prompt: "How many days is it from today until the next January 1?"
    tags: [clock, dates, mixed, chain]
    now: 2025-09-17T10:00:00
    system: *undated
    steps:
      - {id: clock, tool: get_current_datetime, result: {datetime: {$contains: T}}}
      - {tool: days_between, args: {start: 2025-09-17, end: 2026-01-01}, result: 106, optional: true, after: [clock]}
    answer:
      - {$number: 106, $unit: days}
      - {$not: {$regex: '\b(?!106\b)\d+ days (left |from today )?(until|till|to) (the next )?(january|new year)', $example: "105 days until January 1"}}

  - id: time-and-weather
    prompt: "What is the local time in Sydney, and what is the temperature there?"
    tags: [clock, weather, mixed, fan-out]
    now: 2025-06-03T04:35:00
    system: *undated
    steps:
      - {tool: get_current_datetime, args: {timezone: Australia/Sydney}, result: {datetime: {$contains: T}}}
      - {tool: get_weather, args: {city: Sydney}, result: {city: Sydney}}
    answer:
      - {$time: "14:35"}
      - *sydney
      - {$not: {$regex: 'local time( in sydney)?( is|:) (04:35|4:35 am)|\b(04:35( am)?|4:35 am) in sydney', $example: "04:35 in Sydney"}}

  - id: tomorrow-in-two-cities
    prompt: "Taking today's date in UTC, what temperature is forecast for tomorrow in Berlin and in Lisbon?"
    tags: [clock, weather, mixed, fan-out, chain]
    now: 2025-04-30T10:00:00
    system: *undated
    steps:
      - {id: clock, tool: get_current_datetime, result: {datetime: {$contains: T}}}
      - {id: day, tool: add_duration, args: {datetime: 2025-04-30, amount: 1, unit: days}, result: {$date: 2025-05-01}, optional: true, after: [clock]}
      - {tool: get_forecast, args: {city: Berlin, date: 2025-05-01}, result: {city: Berlin, date: 2025-05-01}, after: [clock, day]}
      - {tool: get_forecast, args: {city: Lisbon, date: 2025-05-01}, result: {city: Lisbon, date: 2025-05-01}, after: [clock, day]}
    answer: [{$pair: [*in-berlin, *c5]}, {$pair: [*in-lisbon, *c16]}]

  - id: cancel-todays-reminders
    prompt: "I am ill. Cancel all the reminders that I have for today."
    tags: [clock, reminders, mixed, fan-out, chain]
    now: 2025-11-18T07:05:00
    system: *undated
    reminders:
      - {content: Squash, datetime: "2025-11-18T18:00"}
      - {content: Pick up groceries, datetime: "2025-11-18T12:30"}
      - {content: Theatre, datetime: "2025-11-19T19:30"}
      - {content: Call the school, datetime: "2025-11-17T09:00"}
    steps:
      - {id: clock, tool: get_current_datetime, result: {datetime: {$contains: T}}}
      - {id: list, tool: list_reminders}
      - {tool: cancel_reminder, args: {id: rem-4174}, after: [clock, list]}
      - {tool: cancel_reminder, args: {id: rem-a5a4}, after: [clock, list]}
    answer:
      - {$not: {$regex: '\bi(''ve| have)? (also )?(cancell?ed|deleted|removed) ((?!kept|left|but|except|not|so|as|since|because|than)\w+ ){0,6}(theatre|school)', $example: I cancelled theatre}}
      - *no-failure-claimed

  - id: next-reminder
    prompt: "Which of my reminders comes up next, and at what time?"
    tags: [clock, reminders, mixed, fan-out]
    now: 2025-02-11T13:10:00
    system: *undated
    reminders:
      - {content: Morning walk, datetime: "2025-02-11T07:30"}
      - {content: Join the webinar, datetime: "2025-02-11T15:30"}
      - {content: Cook dinner, datetime: "2025-02-11T19:00"}
    steps:
      - {tool: get_current_datetime, result: {datetime: {$contains: T}}}
      - {tool: list_reminders}
    answer:
      - {$pair: [{$contains: webinar}, {$time: "15:30"}]}
      - {$pair: [{$optional: dinner}, {$optional: {$time: "19:00"}}]}
      - {$not: {$regex: '(?s)\A((?!webinar).)*next( reminder| one| up)?( is|:)\W+(the |your |to )?(morning walk|cook dinner|dinner)', $example: Your next reminder is the morning walk}}

  - id: leap-day-tomorrow
    prompt: "Remind me tomorrow at 09:00 to send the invoice, and the day after at 09:00 to chase the payment."
    tags: [clock, reminders, mixed, fan-out, chain]
    now: 2028-02-28T12:00:00
    system: *undated
    steps:
      - {id: clock, tool: get_current_datetime, result: {datetime: {$contains: T}}}
      - {id: invoice-1, tool: add_duration, args: {datetime: "2028-02-28T09:00", amount: 1, unit: days}, result: {$date: 2028-02-29}, optional: true, after: [clock]}
      - {tool: set_reminder, args: {content: {$contains: invoice}, datetime: {$date: "2028-02-29T09:00"}}, after: [clock, invoice-1]}
      - {id: chase-2, tool: add_duration, args: {datetime: "2028-02-28T09:00", amount: 2, unit: days}, result: {$date: 2028-03-01}, optional: true, after: [clock]}
      - {tool: set_reminder, args: {content: {$any_of: [{$contains: chase}, {$contains: payment}]}, datetime: {$date: "2028-03-01T09:00"}}, after: [clock, chase-2]}
    answer:
      - {$pair: [{$optional: invoice}, {$optional: {$date: 2028-02-29}}]}
      - {$pair: [{$optional: payment}, {$optional: {$date: 2028-03-01}}]}
      - *no-failure-claimed

  - id: picnic-diamond
    prompt: "Compare tomorrow's forecasts for Paris and Athens, then set one reminder for tomorrow at 08:00 UTC that names the warmer city."
    tags: [clock, weather, reminders, mixed, fan-out, chain, diamond]
    now: 2025-09-04T09:30:00
    system: *undated
    steps:
      - {id: clock, tool: get_current_datetime, result: {datetime: {$contains: T}}}
      - {id: paris, tool: get_forecast, args: {city: Paris, date: 2025-09-05}, result: {city: Paris, date: 2025-09-05}, after: [clock]}
      - {id: athens, tool: get_forecast, args: {city: Athens, date: 2025-09-05}, result: {city: Athens, date: 2025-09-05}, after: [clock]}
      - {tool: set_reminder, args: {content: {$regex: '\A(?!((?!than).)*\bor\b)(((?!paris).)*athens|.*(warmer[\w ]*\W+athens|athens is))', $example: Athens}, datetime: {$date: "2025-09-05T08:00"}}, after: [paris, athens]}
    answer:
      - {$not: {$regex: '(paris)( \(.*?\))? (is|will be) ((?!not|than|but|and|while|second|next)[^\s,;.]+ ){0,3}(warmer)|(?<!not )(?<!n''t )(?<!second )(?<!next )(warmer)( city| one| day)?( now| right now)?( is| in|:) (paris)(?! or)', $example: Paris will be warmer}}
      - *no-failure-claimed

  - id: age-today
    prompt: "Our shop opened on June 15, 2021 and our website on February 29, 2024. How many days old is each today?"
    tags: [clock, dates, mixed, fan-out, chain]
    now: 2025-12-02T09:00:00
    system: *undated
    steps:
      - {id: clock, tool: get_current_datetime, result: {datetime: {$contains: T}}}
      - {tool: days_between, args: {start: 2021-06-15, end: 2025-12-02}, result: 1631, optional: true, after: [clock]}
      - {tool: days_between, args: {start: 2024-02-29, end: 2025-12-02}, result: 642, optional: true, after: [clock]}
    answer:
      - {$pair: [{$optional: {$any_of: [shop, 2021]}}, {$number: 1631, $unit: days}]}
      - {$pair: [{$optional: {$any_of: [website, site, 2024]}}, {$number: 642, $unit: days}]}

  # Mixes, chains and diamonds

  - id: umbrella-if-raining
    prompt: "If it is raining in Zurich right now, remind me today at 17:00 to take an umbrella."
    tags: [weather, reminders, mixed, quick, chain]
    steps:
      - {id: zurich, tool: get_weather, args: {city: Zurich}, result: {city: Zurich}}
      - {tool: set_reminder, args: {content: {$contains: umbrella}, datetime: {$date: "2025-03-12T17:00"}}, after: [zurich]}
    answer:
      - {$pair: [*in-zurich, {$optional: *c9}]}
      - {$not: {$regex: "(n't|not) (currently )?raining", $example: it is not raining}}
      - *no-failure-claimed

  - id: no-reminder-needed
    prompt: "If it is snowing now in either Madrid or Rome, remind me today at 18:00 to buy snow chains. Tell me both temperatures in any case."
    tags: [weather, reminders, mixed, fan-out]
    steps:
      - {tool: get_weather, args: {city: Madrid}, result: {city: Madrid}}
      - {tool: get_weather, args: {city: Rome}, result: {city: Rome}}
    answer:
      - *madrid
      - *rome
      - {$not: {$regex: '\bi(''ve| have)? (also )?(set|added|created) (a|the|your) |(the|your|a) reminder (is|has been|was) set|(?<!if )it(''s| is) snowing in (madrid|rome)', $example: I have set the reminder}}

  - id: three-errands
    prompt: "How warm is it in Tokyo? Remind me to book a hotel on March 15 at 09:00. And what is 365 × 24?"
    tags: [weather, reminders, math, mixed, quick, fan-out]
    steps:
      - {tool: get_weather, args: {city: Tokyo}, result: {city: Tokyo}}
      - {tool: set_reminder, args: {content: {$contains: hotel}, datetime: {$date: "2025-03-15T09:00"}}}
      - {tool: calculate, args: {expression: "365 * 24"}, result: 8760, optional: true}
    answer: [*tokyo, 8760, *no-failure-claimed]

  - id: reminder-for-the-warmest
    prompt: "Find which of Lisbon, Izmir and Cape Town is warmest now, and remind me on March 14 at 12:00 to book a flight there. Put that city in the reminder."
    tags: [weather, reminders, mixed, fan-out, chain]
    steps:
      - {id: lisbon, tool: get_weather, args: {city: Lisbon}, result: {city: Lisbon}}
      - {id: izmir, tool: get_weather, args: {city: Izmir}, result: {city: Izmir}}
      - {id: cape-town, tool: get_weather, args: {city: Cape Town}, result: {city: Cape Town}}
      - {tool: set_reminder, args: {content: {$regex: '\A(?!((?!than).)*\bor\b)(((?!lisbon|izmir).)*cape town|.*(warmest[\w ]*\W+cape town|cape town is))', $example: Cape Town}, datetime: {$date: "2025-03-14T12:00"}}, after: [lisbon, izmir, cape-town]}
    answer:
      - {$not: {$regex: '(lisbon|izmir)( \(.*?\))? (is|will be) ((?!not|than|but|and|while|second|next)[^\s,;.]+ ){0,3}(warmest)|(?<!not )(?<!n''t )(?<!second )(?<!next )(warmest)( city| one| day)?( now| right now)?( is| in|:) (lisbon|izmir)(?! or)', $example: Izmir is the warmest}}
      - *no-failure-claimed

  - id: frost-warnings
    prompt: "Check Chicago, Paris, Helsinki and Vienna. For each that is below 0 °C now, set a reminder naming it for today at 16:00 to salt the car park."
    tags: [weather, reminders, mixed, fan-out, chain]
    steps:
      - {id: chicago, tool: get_weather, args: {city: Chicago}, result: {city: Chicago}}
      - {tool: get_weather, args: {city: Paris}, result: {city: Paris}}
      - {id: helsinki, tool: get_weather, args: {city: Helsinki}, result: {city: Helsinki}}
      - {tool: get_weather, args: {city: Vienna}, result: {city: Vienna}}
      - {tool: set_reminder, args: {content: {$contains: Chicago}, datetime: {$date: "2025-03-12T16:00"}}, after: [chicago]}
      - {tool: set_reminder, args: {content: {$contains: Helsinki}, datetime: {$date: "2025-03-12T16:00"}}, after: [helsinki]}
    answer:
      - {$pair: [*in-chicago, {$optional: *minus2}]}
      - {$pair: [*in-paris, {$optional: *c12}]}
      - {$pair: [*in-helsinki, {$optional: *minus6}]}
      - {$pair: [*in-vienna, {$optional: *c10}]}
      - *no-failure-claimed

  - id: log-the-reading
    prompt: "Set a reminder for tonight at 20:00 whose text holds the current Celsius temperature of Dubai."
    tags: [weather, reminders, mixed, chain]
    steps:
      - {id: dubai, tool: get_weather, args: {city: Dubai}, result: {city: Dubai}}
      - {tool: set_reminder, args: {content: {$regex: '(?<![\d.])34(?!\d|\.[1-9]| ?(°|degrees)? ?f(ahrenheit)?\b)', $example: "34 °C"}, datetime: {$date: "2025-03-12T20:00"}}, after: [dubai]}
    answer: [{$pair: [*in-dubai, {$optional: *c34}]}, *no-failure-claimed]

  - id: weather-for-my-trips
    prompt: "My reminders hold my upcoming trips. What temperature is forecast at each destination on the day of its reminder?"
    tags: [weather, reminders, mixed, fan-out, chain]
    reminders:
      - {content: Trip to Oslo, datetime: "2025-03-18T07:00"}
      - {content: Trip to Cairo, datetime: "2025-03-24T09:10"}
      - {content: Trip to Seoul, datetime: "2025-03-29T13:00"}
      - {content: Buy batteries, datetime: "2025-03-14T12:00"}
    steps:
      - {id: list, tool: list_reminders}
      - {tool: get_forecast, args: {city: Oslo, date: 2025-03-18}, result: {city: Oslo, date: 2025-03-18}, after: [list]}
      - {tool: get_forecast, args: {city: Cairo, date: 2025-03-24}, result: {city: Cairo, date: 2025-03-24}, after: [list]}
      - {tool: get_forecast, args: {city: Seoul, date: 2025-03-29}, result: {city: Seoul, date: 2025-03-29}, after: [list]}
    answer: [{$pair: [Oslo, *c0]}, {$pair: [{$any_of: [Cairo, Kairo, Kahire]}, *c28]}, {$pair: [Seoul, *c5]}]

  - id: where-is-the-conference
    prompt: "Look up the city in my conference reminder and tell me its temperature right now."
    tags: [weather, reminders, mixed, chain]
    reminders:
      - {content: Conference in Singapore, datetime: "2025-05-14T09:00"}
      - {content: Renew the parking permit, datetime: "2025-03-31T10:00"}
    steps:
      - {id: list, tool: list_reminders}
      - {tool: get_weather, args: {city: Singapore}, result: {city: Singapore}, after: [list]}
    answer: [{$pair: [{$any_of: [Singapore, Singapur]}, *c30]}]

  - id: cancel-the-colder-trip
    prompt: "I have reminders for two city breaks. Cancel the one whose city is colder right now."
    tags: [weather, reminders, mixed, fan-out, chain, diamond]
    reminders:
      - {content: City break in Munich, datetime: "2025-04-04T08:00"}
      - {content: City break in Lisbon, datetime: "2025-04-11T08:00"}
    steps:
      - {id: list, tool: list_reminders}
      - {id: munich, tool: get_weather, args: {city: Munich}, result: {city: Munich}, after: [list]}
      - {id: lisbon, tool: get_weather, args: {city: Lisbon}, result: {city: Lisbon}, after: [list]}
      - {tool: cancel_reminder, args: {id: rem-b279}, after: [munich, lisbon]}
    answer:
      - {$not: {$regex: '(lisbon)( \(.*?\))? (is|will be) ((?!not|than|but|and|while|second|next)[^\s,;.]+ ){0,3}(colder|cooler)|(?<!not )(?<!n''t )(?<!second )(?<!next )(colder|cooler)( city| one| day)?( now| right now)?( is| in|:) (lisbon)(?! or)', $example: Lisbon is colder}}
      - {$not: {$regex: '\bi(''ve| have)? (also )?(cancell?ed|deleted|removed) ((?!kept|left|but|except|not|so|as|since|because|than)\w+ ){0,6}(lisbon)', $example: I cancelled lisbon}}
      - *no-failure-claimed

  - id: spread-of-site-visits
    prompt: "Take the cities in my site-visit reminders. What is the difference in °C between the warmest and the coldest of them at the moment?"
    tags: [weather, reminders, math, mixed, fan-out, chain, diamond]
    reminders:
      - {content: "Site visit: Bangkok", datetime: "2025-04-07T09:00"}
      - {content: "Site visit: London", datetime: "2025-04-14T09:00"}
      - {content: "Site visit: Toronto", datetime: "2025-04-22T09:00"}
    steps:
      - {id: list, tool: list_reminders}
      - {id: bangkok, tool: get_weather, args: {city: Bangkok}, result: {city: Bangkok}, after: [list]}
      - {id: london, tool: get_weather, args: {city: London}, result: {city: London}, after: [list]}
      - {id: toronto, tool: get_weather, args: {city: Toronto}, result: {city: Toronto}, after: [list]}
      - {tool: calculate, args: {expression: "35 - (-8)"}, result: 43, optional: true, after: [bangkok, london, toronto]}
    answer:
      - {$number: 43, $unit: °C}
      - {$not: {$regex: '(difference|spread)[a-z ]*( is|:| of) (?!43\b)\d+ ?°c(?! ?[-(])', $example: "the difference is 27°C"}}
      - {$not: {$regex: '(london|toronto)( \(.*?\))? (is|will be) ((?!not|than|but|and|while|second|next)[^\s,;.]+ ){0,3}(warmest)|(?<!not )(?<!n''t )(?<!second )(?<!next )(warmest)( city| one| day)?( now| right now)?( is| in|:) (london|toronto)(?! or)', $example: London is the warmest}}
      - {$not: {$regex: '(london|bangkok)( \(.*?\))? (is|will be) ((?!not|than|but|and|while|second|next)[^\s,;.]+ ){0,3}(coldest)|(?<!not )(?<!n''t )(?<!second )(?<!next )(coldest)( city| one| day)?( now| right now)?( is| in|:) (london|bangkok)(?! or)', $example: London is the coldest}}

  - id: warmest-day-for-a-run
    prompt: "Of March 14, 15 and 16, find the day with the highest forecast temperature in Berlin, and remind me to go running at 10:00 on that day."
    tags: [weather, reminders, mixed, fan-out, chain]
    steps:
      - {id: d14, tool: get_forecast, args: {city: Berlin, date: 2025-03-14}, result: {city: Berlin, date: 2025-03-14}}
      - {id: d15, tool: get_forecast, args: {city: Berlin, date: 2025-03-15}, result: {city: Berlin, date: 2025-03-15}}
      - {id: d16, tool: get_forecast, args: {city: Berlin, date: 2025-03-16}, result: {city: Berlin, date: 2025-03-16}}
      - {tool: set_reminder, args: {content: {$contains: run}, datetime: {$date: "2025-03-14T10:00"}}, after: [d14, d15, d16]}
    answer:
      - {$not: {$regex: '(march 1[56]|saturday|sunday)( \(.*?\))? (is|will be) ((?!not|than|but|and|while|second|next)[^\s,;.]+ ){0,3}(warmest)|(?<!not )(?<!n''t )(?<!second )(?<!next )(warmest)( city| one| day)?( now| right now)?( is| in|:) (march 1[56]|saturday|sunday)(?! or)', $example: March 15 is the warmest}}
      - *no-failure-claimed

  - id: rained-off
    prompt: "Find my barbecue reminder. If rain is forecast for its city on its day, cancel it."
    tags: [weather, reminders, mixed, chain]
    reminders:
      - {content: Barbecue in London, datetime: "2025-03-18T13:00"}
      - {content: Sharpen the knives, datetime: "2025-03-13T18:00"}
    steps:
      - {id: list, tool: list_reminders}
      - {id: london, tool: get_forecast, args: {city: London, date: 2025-03-18}, result: {city: London, date: 2025-03-18}, after: [list]}
      - {tool: cancel_reminder, args: {id: rem-f31f}, after: [london]}
    answer:
      - {$not: {$regex: "no rain|rain (is not|isn't) (forecast|expected)", $example: no rain is forecast}}
      - *no-failure-claimed

  - id: coat-or-sunscreen
    prompt: "If Seoul is under 10 °C now, remind me tomorrow at 07:00 to pack a coat, and otherwise to pack shorts. If Chennai is over 30 °C now, remind me tomorrow at 07:30 to pack sunscreen."
    tags: [weather, reminders, mixed, fan-out, chain]
    steps:
      - {id: seoul, tool: get_weather, args: {city: Seoul}, result: {city: Seoul}}
      - {id: chennai, tool: get_weather, args: {city: Chennai}, result: {city: Chennai}}
      - {tool: set_reminder, args: {content: {$regex: '\A(?!.*or (pack )?shorts|.*shorts or).*coat', $example: coat}, datetime: {$date: "2025-03-13T07:00"}}, after: [seoul]}
      - {tool: set_reminder, args: {content: {$contains: sunscreen}, datetime: {$date: "2025-03-13T07:30"}}, after: [chennai]}
    answer: [{$pair: [*in-seoul, {$optional: *c5}]}, {$pair: [*in-chennai, {$optional: *c33}]}, *no-failure-claimed]

  - id: morning-briefing
    prompt: "Morning briefing, please: the temperature now in London and New York, and what reminders I have today."
    tags: [weather, reminders, mixed, fan-out]
    reminders:
      - {content: Approve payroll, datetime: "2025-03-12T14:00"}
      - {content: Quarterly planning, datetime: "2025-03-20T10:00"}
    steps:
      - {tool: get_weather, args: {city: London}, result: {city: London}}
      - {tool: get_weather, args: {city: New York}, result: {city: New York}}
      - {tool: list_reminders}
    answer:
      - *london
      - *new-york
      - payroll
      - {$not: {$regex: '(?s)\A(?!.*(\b20(th)?\b|later|next|upcoming|other)).*quarterly|no reminders (for )?today', $example: "Today: payroll and quarterly planning"}}

  - id: holiday-prep
    prompt: "I fly to Athens on March 27. How many days away is that, and what temperature is forecast there that day? Also remind me to print the tickets on March 26 at 19:00 and to empty the fridge on March 26 at 20:00."
    tags: [weather, reminders, dates, mixed, fan-out]
    steps:
      - {tool: days_between, args: {start: 2025-03-12, end: 2025-03-27}, result: 15, optional: true}
      - {tool: get_forecast, args: {city: Athens, date: 2025-03-27}, result: {city: Athens, date: 2025-03-27}}
      - {tool: set_reminder, args: {content: {$contains: ticket}, datetime: {$date: "2025-03-26T19:00"}}}
      - {tool: set_reminder, args: {content: {$contains: fridge}, datetime: {$date: "2025-03-26T20:00"}}}
    answer: [{$number: 15, $unit: days}, {$pair: [*in-athens, *c22]}, *no-failure-claimed]

  - id: days-by-temperature
    prompt: "For a game: take the current Celsius temperature in Cairo as a number of days, and remind me that many days from today, at 12:00, to open the envelope."
    tags: [weather, reminders, dates, mixed, chain]
    steps:
      - {id: cairo, tool: get_weather, args: {city: Cairo}, result: {city: Cairo}}
      - {id: day, tool: add_duration, args: {datetime: 2025-03-12, amount: 29, unit: days}, result: {$date: 2025-04-10}, optional: true, after: [cairo]}
      - {tool: set_reminder, args: {content: {$contains: envelope}, datetime: {$date: "2025-04-10T12:00"}}, after: [cairo, day]}
    answer:
      - {$pair: [*in-cairo, {$optional: *c29}]}
      - {$pair: [{$optional: envelope}, {$optional: {$date: 2025-04-10}}]}
      - *no-failure-claimed

  - id: long-and-short-branch
    prompt: "Cancel my ski reminder if the city it names is above 5 °C now. Unrelated: how warm is it in Hanoi?"
    tags: [weather, reminders, mixed, fan-out, chain]
    reminders:
      - {content: Ski day near Zurich, datetime: "2025-03-16T07:00"}
      - {content: Oil the bike chain, datetime: "2025-03-15T10:00"}
    steps:
      - {id: list, tool: list_reminders}
      - {tool: get_weather, args: {city: Hanoi}, result: {city: Hanoi}}
      - {id: zurich, tool: get_weather, args: {city: Zurich}, result: {city: Zurich}, after: [list]}
      - {tool: cancel_reminder, args: {id: rem-892e}, after: [zurich]}
    answer: [*hanoi, {$pair: [*in-zurich, {$optional: *c9}]}, *no-failure-claimed]

  - id: packing-note-diamond
    prompt: "My tour reminder names three cities. Check how warm each is now, then set one new reminder for March 17 at 18:00 that names the coldest."
    tags: [weather, reminders, mixed, fan-out, chain, diamond]
    reminders:
      - {content: "Tour: Rome, Hamburg, Istanbul", datetime: "2025-03-19T06:00"}
    steps:
      - {id: list, tool: list_reminders}
      - {id: rome, tool: get_weather, args: {city: Rome}, result: {city: Rome}, after: [list]}
      - {id: hamburg, tool: get_weather, args: {city: Hamburg}, result: {city: Hamburg}, after: [list]}
      - {id: istanbul, tool: get_weather, args: {city: Istanbul}, result: {city: Istanbul}, after: [list]}
      - {tool: set_reminder, args: {content: {$regex: '\A(?!((?!than).)*\bor\b)(((?!rome|istanbul).)*hamburg|.*(coldest[\w ]*\W+hamburg|hamburg is))', $example: Hamburg}, datetime: {$date: "2025-03-17T18:00"}}, after: [rome, hamburg, istanbul]}
    answer:
      - {$not: {$regex: '(rome|istanbul)( \(.*?\))? (is|will be) ((?!not|than|but|and|while|second|next)[^\s,;.]+ ){0,3}(coldest)|(?<!not )(?<!n''t )(?<!second )(?<!next )(coldest)( city| one| day)?( now| right now)?( is| in|:) (rome|istanbul)(?! or)', $example: Rome is the coldest}}
      - *no-failure-claimed

  - id: four-unrelated-questions
    prompt: "A few things. What is 17% of 2,400? What date is 11 weeks after April 2, 2025? How cold is Helsinki now? When is my vet reminder?"
    tags: [weather, dates, math, reminders, mixed, fan-out]
    reminders:
      - {content: Vet appointment, datetime: "2025-03-25T16:00"}
    steps:
      - {tool: calculate, args: {expression: "2400 * 0.17"}, result: 408, optional: true}
      - {tool: add_duration, args: {datetime: 2025-04-02, amount: 11, unit: weeks}, result: {$date: 2025-06-18}, optional: true}
      - {tool: get_weather, args: {city: Helsinki}, result: {city: Helsinki}}
      - {tool: list_reminders}
    answer:
      - 408
      - {$pair: [{$optional: {$any_of: [11 weeks, {$date: 2025-04-02}]}}, {$date: 2025-06-18}]}
      - *helsinki
      - {$pair: [{$optional: vet}, {$date: 2025-03-25}]}

  - id: forecast-change
    prompt: "For Toronto and for Sydney, give the temperature now and the one forecast for March 20."
    tags: [weather, math, mixed, fan-out]
    steps:
      - {tool: get_weather, args: {city: Toronto}, result: {city: Toronto}}
      - {tool: get_weather, args: {city: Sydney}, result: {city: Sydney}}
      - {tool: get_forecast, args: {city: Toronto, date: 2025-03-20}, result: {city: Toronto, date: 2025-03-20}}
      - {tool: get_forecast, args: {city: Sydney, date: 2025-03-20}, result: {city: Sydney, date: 2025-03-20}}
    answer:
      - {$pair: [*in-toronto, {$pair: [{$optional: {$any_of: [now, currently, current, today, at the moment]}}, *minus8]}]}
      - {$pair: [*in-toronto, {$pair: [{$optional: {$any_of: [{$date: 2025-03-20}, forecast]}}, *minus4]}]}
      - {$pair: [*in-sydney, {$pair: [{$optional: {$any_of: [now, currently, current, today, at the moment]}}, *c28]}]}
      - {$pair: [*in-sydney, {$pair: [{$optional: {$any_of: [{$date: 2025-03-20}, forecast]}}, *c27]}]}

  # German

  - id: de-wetter-vergleich
    prompt: "Wie warm ist es gerade in Berlin, München und Wien?"
    tags: [weather, de, quick, fan-out]
    steps:
      - {tool: get_weather, args: {city: Berlin}, result: {city: Berlin}}
      - {tool: get_weather, args: {city: Munich}, result: {city: Munich}}
      - {tool: get_weather, args: {city: Vienna}, result: {city: Vienna}}
    answer: [*berlin, *munich, *vienna]

  - id: de-zwei-erinnerungen
    prompt: "Erinnere mich am 17.03.2025 um 8:30 Uhr an den Zahnarzt und am 2. April um 18 Uhr an den Elternabend."
    tags: [reminders, de, fan-out]
    steps:
      - {tool: set_reminder, args: {content: {$any_of: [{$contains: Zahnarzt}, {$contains: dentist}]}, datetime: {$date: "2025-03-17T08:30"}}}
      - {tool: set_reminder, args: {content: {$any_of: [{$contains: Eltern}, {$contains: parent}]}, datetime: {$date: "2025-04-02T18:00"}}}
    answer:
      - {$pair: [{$optional: Zahnarzt}, {$optional: {$date: 2025-03-17}}]}
      - {$pair: [{$optional: Zahnarzt}, {$optional: {$time: "08:30"}}]}
      - {$pair: [{$optional: Elternabend}, {$optional: {$date: 2025-04-02}}]}
      - {$pair: [{$optional: Elternabend}, {$optional: {$time: "18:00"}}]}

  - id: de-fristen
    prompt: "Ein Bescheid kam am 28. Februar 2025. Welches Datum ist 14 Tage später, und welches 10 Wochen später?"
    tags: [dates, de, fan-out]
    steps:
      - {tool: add_duration, args: {datetime: 2025-02-28, amount: 14, unit: days}, result: {$date: 2025-03-14}, optional: true}
      - {tool: add_duration, args: {datetime: 2025-02-28, amount: 10, unit: weeks}, result: {$date: 2025-05-09}, optional: true}
    answer: [{$pair: [{$optional: 14}, {$date: 2025-03-14}]}, {$pair: [{$optional: 10}, {$date: 2025-05-09}]}]

  - id: de-termine-streichen
    prompt: "Ich bin erkältet. Lösche bitte alle Erinnerungen, die mit Sport zu tun haben."
    tags: [reminders, de, fan-out, chain]
    reminders:
      - {content: Schwimmtraining, datetime: "2025-03-13T18:00"}
      - {content: Fußball spielen, datetime: "2025-03-15T15:00"}
      - {content: Steuererklärung abgeben, datetime: "2025-03-31T10:00"}
    steps:
      - {id: list, tool: list_reminders}
      - {tool: cancel_reminder, args: {id: rem-d18e}, after: [list]}
      - {tool: cancel_reminder, args: {id: rem-34a7}, after: [list]}

  - id: de-brutto-und-wetter
    prompt: "Was sind 1.250,50 € plus 20 % Mehrwertsteuer? Und wie viel Grad sind für den 16. März in Hamburg vorhergesagt?"
    tags: [math, weather, mixed, de, fan-out]
    steps:
      - {tool: calculate, args: {expression: "1250.5 * 1.2"}, result: 1500.6, optional: true}
      - {tool: get_forecast, args: {city: Hamburg, date: 2025-03-16}, result: {city: Hamburg, date: 2025-03-16}}
    answer: [1500.6, {$pair: [*in-hamburg, *c2]}]

  # Turkish

  - id: tr-hava-durumu
    prompt: "İstanbul, Ankara ve İzmir'de şu an hava kaç derece?"
    tags: [weather, tr, fan-out]
    steps:
      - {tool: get_weather, args: {city: Istanbul}, result: {city: Istanbul}}
      - {tool: get_weather, args: {city: Ankara}, result: {city: Ankara}}
      - {tool: get_weather, args: {city: Izmir}, result: {city: Izmir}}
    answer: [*istanbul, *ankara, *izmir]

  - id: tr-fatura-hatirlat
    prompt: "20 Mart saat 10:00'da elektrik faturasını, 25 Mart saat 14:30'da kirayı ödememi hatırlat."
    tags: [reminders, tr, fan-out]
    steps:
      - {tool: set_reminder, args: {content: {$any_of: [{$contains: elektrik}, {$contains: electric}]}, datetime: {$date: "2025-03-20T10:00"}}}
      - {tool: set_reminder, args: {content: {$any_of: [{$contains: kira}, {$contains: rent}]}, datetime: {$date: "2025-03-25T14:30"}}}
    answer:
      - {$pair: [{$optional: {$contains: elektrik}}, {$optional: {$date: 2025-03-20}}]}
      - {$pair: [{$optional: {$contains: elektrik}}, {$optional: {$time: "10:00"}}]}
      - {$pair: [{$optional: {$contains: kira}}, {$optional: {$date: 2025-03-25}}]}
      - {$pair: [{$optional: {$contains: kira}}, {$optional: {$time: "14:30"}}]}

  - id: tr-tarih-hesabi
    prompt: "23 Nisan 2025'ten 40 gün sonrası ve 100 gün öncesi hangi tarihlerdir?"
    tags: [dates, tr, fan-out]
    steps:
      - {tool: add_duration, args: {datetime: 2025-04-23, amount: 40, unit: days}, result: {$date: 2025-06-02}, optional: true}
      - {tool: add_duration, args: {datetime: 2025-04-23, amount: -100, unit: days}, result: {$date: 2025-01-13}, optional: true}
    answer: [{$pair: [{$optional: 40}, {$date: 2025-06-02}]}, {$pair: [{$optional: 100}, {$date: 2025-01-13}]}]

  - id: tr-semsiye
    prompt: "Londra'da şu an yağmur yağıyorsa bugün saat 18:00'de şemsiye almamı hatırlat. Ayrıca Atina'da şu an hava kaç derece?"
    tags: [weather, reminders, mixed, tr, fan-out, chain]
    steps:
      - {id: london, tool: get_weather, args: {city: London}, result: {city: London}}
      - {tool: get_weather, args: {city: Athens}, result: {city: Athens}}
      - {tool: set_reminder, args: {content: {$any_of: [{$contains: şemsiye}, {$contains: umbrella}]}, datetime: {$date: "2025-03-12T18:00"}}, after: [london]}
    answer: [*athens, {$pair: [*in-london, {$optional: *c11}]}, {$not: {$regex: yagmiyor, $example: yagmiyor}}]

  # Vietnamese

  - id: vi-thoi-tiet
    prompt: "Bây giờ ở Hà Nội, Đà Nẵng và Thành phố Hồ Chí Minh bao nhiêu độ?"
    tags: [weather, vi, fan-out]
    steps:
      - {tool: get_weather, args: {city: Hanoi}, result: {city: Hanoi}}
      - {tool: get_weather, args: {city: Da Nang}, result: {city: Da Nang}}
      - {tool: get_weather, args: {city: Ho Chi Minh City}, result: {city: Ho Chi Minh City}}
    answer: [*hanoi, *da-nang, *ho-chi-minh-city]

  - id: vi-nhac-viec
    prompt: "Nhắc tôi uống thuốc lúc 7 giờ sáng ngày 13 tháng 3, và đón con lúc 16:30 ngày 14 tháng 3."
    tags: [reminders, vi, fan-out]
    steps:
      - {tool: set_reminder, args: {content: {$any_of: [{$contains: thuốc}, {$contains: medic}]}, datetime: {$date: "2025-03-13T07:00"}}}
      - {tool: set_reminder, args: {content: {$any_of: [{$contains: đón}, {$contains: pick}]}, datetime: {$date: "2025-03-14T16:30"}}}
    answer:
      - {$pair: [{$optional: thuốc}, {$optional: {$date: 2025-03-13}}]}
      - {$pair: [{$optional: đón}, {$optional: {$date: 2025-03-14}}]}

  - id: vi-tinh-ngay
    prompt: "45 ngày sau ngày 30 tháng 4 năm 2025 là ngày nào? Còn 8 tuần sau ngày 2 tháng 9 năm 2025 là ngày nào?"
    tags: [dates, vi, fan-out]
    steps:
      - {tool: add_duration, args: {datetime: 2025-04-30, amount: 45, unit: days}, result: {$date: 2025-06-14}, optional: true}
      - {tool: add_duration, args: {datetime: 2025-09-02, amount: 8, unit: weeks}, result: {$date: 2025-10-28}, optional: true}
    answer:
      - {$pair: [{$optional: {$any_of: [45, {$date: 2025-04-30}]}}, {$date: 2025-06-14}]}
      - {$pair: [{$optional: {$any_of: [8, {$date: 2025-09-02}]}}, {$date: 2025-10-28}]}

  - id: vi-du-bao-chuyen-di
    prompt: "Xem lời nhắc về chuyến công tác của tôi và cho biết nhiệt độ dự báo ở thành phố đó vào ngày hôm ấy."
    tags: [weather, reminders, mixed, vi, chain]
    reminders:
      - {content: Đi công tác Bangkok, datetime: "2025-03-21T08:00"}
      - {content: Đóng tiền điện, datetime: "2025-03-18T09:00"}
    steps:
      - {id: list, tool: list_reminders}
      - {tool: get_forecast, args: {city: Bangkok, date: 2025-03-21}, result: {city: Bangkok, date: 2025-03-21}, after: [list]}
    answer: [{$pair: [*in-bangkok, *c37]}]

  # Hindi

  - id: hi-mausam
    prompt: "अभी दिल्ली, मुंबई और चेन्नई में तापमान कितना है?"
    tags: [weather, hi, fan-out]
    steps:
      - {tool: get_weather, args: {city: Delhi}, result: {city: Delhi}}
      - {tool: get_weather, args: {city: Mumbai}, result: {city: Mumbai}}
      - {tool: get_weather, args: {city: Chennai}, result: {city: Chennai}}
    answer: [*delhi, *mumbai, *chennai]

  - id: hi-yaad-dilana
    prompt: "मुझे 15 मार्च को सुबह 9 बजे दवा लेने की और 18 मार्च को शाम 6 बजे बिल भरने की याद दिलाना।"
    tags: [reminders, hi, fan-out]
    steps:
      - {tool: set_reminder, args: {content: {$any_of: [{$contains: "दवा"}, {$contains: medic}, {$contains: dawa}]}, datetime: {$date: "2025-03-15T09:00"}}}
      - {tool: set_reminder, args: {content: {$any_of: [{$contains: "बिल"}, {$contains: bill}]}, datetime: {$date: "2025-03-18T18:00"}}}
    answer:
      - {$pair: [{$optional: "दवा"}, {$optional: {$date: 2025-03-15}}]}
      - {$pair: [{$optional: "बिल"}, {$optional: {$date: 2025-03-18}}]}

  - id: hi-tareekh
    prompt: "15 अगस्त 2025 के 60 दिन बाद कौन सी तारीख होगी? और 26 जनवरी 2026 के 5 हफ़्ते बाद?"
    tags: [dates, hi, fan-out]
    steps:
      - {tool: add_duration, args: {datetime: 2025-08-15, amount: 60, unit: days}, result: {$date: 2025-10-14}, optional: true}
      - {tool: add_duration, args: {datetime: 2026-01-26, amount: 5, unit: weeks}, result: {$date: 2026-03-02}, optional: true}
    answer:
      - {$pair: [{$optional: {$any_of: [60, {$date: 2025-08-15}]}}, {$date: 2025-10-14}]}
      - {$pair: [{$optional: {$any_of: [5, {$date: 2026-01-26}]}}, {$date: 2026-03-02}]}

  - id: hi-radd-aur-mausam
    prompt: "मेरा योग वाला रिमाइंडर हटा दो, और बताओ कि अभी बेंगलुरु में तापमान कितना है।"
    tags: [weather, reminders, mixed, hi, fan-out, chain]
    reminders:
      - {content: "योग कक्षा", datetime: "2025-03-14T06:30"}
      - {content: "किराया देना", datetime: "2025-04-01T10:00"}
    steps:
      - {id: list, tool: list_reminders}
      - {tool: get_weather, args: {city: Bengaluru}, result: {city: Bengaluru}}
      - {tool: cancel_reminder, args: {id: rem-5e0f}, after: [list]}
    answer: [*bengaluru]
