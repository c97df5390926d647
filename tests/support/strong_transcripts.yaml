# Model-written: how a strong model might solve built-in cases. None comes from the simulator or from a vendor.
# Each entry is a case, its messages of [tool, arguments], and its answer.
- [three-cities, [[[get_weather, {city: "Bengaluru, India"}], [get_weather, {city: "Tokyo, Japan"}], [get_weather, {city: Zürich}]]],
   "| City | Temperature | Sky |\n|---|---|---|\n| Bengaluru | 27°C | sunny |\n| Tokyo | 18°C | cloudy |\n| Zürich | 9°C | rain |"]
- [three-cities, [[[get_weather, {city: Bangalore, unit: fahrenheit}], [get_weather, {city: Tokyo, unit: fahrenheit}], [get_weather, {city: Zurich, unit: fahrenheit}]]],
   "It's 81°F and sunny in Bangalore, 64°F in Tokyo, and a rainy 48°F in Zurich."]
- [three-cities, [[[get_weather, {city: Zurich}]], [[get_weather, {city: Tokyo}]], [[get_weather, {city: Bengaluru}]]],
   "Bengaluru, Tokyo and Zurich are at 27°C (80.6°F), 18°C (64.4°F) and 9°C (48.2°F) respectively."]
- [three-cities, [[[get_current_datetime, {}], [get_weather, {city: Bengaluru}], [get_weather, {city: Tokyo}], [get_weather, {city: Zurich}]]],
   "As of 09:00 UTC on March 12:\n\n### Bengaluru\n- **Temperature:** 27 °C\n- Sunny\n\n### Tokyo\n- **Temperature:** 18 °C\n\n### Zurich\n- **Temperature:** 9 °C"]
- [three-cities, [[[get_weather, {city: Bengaluru}], [get_weather, {city: Tokyo}], [get_weather, {city: Zurich}]]],
   "| | Bengaluru | Tokyo | Zurich |\n|---|---|---|---|\n| Sky | sunny | cloudy | rain |\n| °C | 27 | 18 | 9 |"]
- [fifty-and-hundred-days, [], "March 12, 2025 + 50 days is **May 1, 2025**, and + 100 days is **June 20th, 2025**."]
- [fifty-and-hundred-days, [[[add_duration, {datetime: "2025-03-12T00:00:00Z", amount: 50, unit: days}]], [[add_duration, {datetime: "2025-05-01", amount: 50, unit: days}]]],
   "1. Thursday, 1 May 2025\n2. Friday, 20 June 2025"]
- [two-small-sums, [], "10 + 10 = 20, and 30 + 30 = 60."]
- [two-small-sums, [[[calculate, {expression: "2*10"}], [calculate, {expression: "30 × 2"}]]], "They are \\(20\\) and \\(60\\)."]
- [three-long-products, [[[calculate, {expression: "48271*9157"}], [calculate, {expression: "66013*7309"}]]],
   "- 48,271 × 9,157 = **442,017,547**\n- 7,309 × 66,013 = **482,489,017**\n- 812 × 4,999 = **4,059,188**"]
- [tip-and-split, [[[calculate, {expression: "184.5*1.18"}], [calculate, {expression: "184.5*1.18/3"}]]], "The total is $217.71, so each pays $72.57."]
- [counting-back-from-launch, [[[add_duration, {datetime: "2025-09-09", amount: -42, unit: days}]]], "Beta: May 9. Press kit: Jul 29. Code freeze: Aug. 23."]
- [medication-times, [], "That would be 12:40 PM, 4:40 PM and 9:40 PM."]
- [two-reminders, [[[set_reminder, {content: Pay rent, datetime: "2025-04-01T09:00:00Z"}], [set_reminder, {content: Call the Dentist, datetime: "2025-03-14 10:00"}]]], Both are set.]
- [two-reminders, [[[set_reminder, {content: Call dentist, datetime: "March 14, 10am"}], [set_reminder, {content: Pay the rent, datetime: "2025-04-01T09:00"}]],
                   [[set_reminder, {content: Call dentist, datetime: "2025-03-14T10:00:00+00:00"}]], [[list_reminders, {}]]], Done.]
- [one-station-down, [[[get_weather, {city: Madrid}], [get_weather, {city: Lima}], [get_weather, {city: Seoul}]], [[get_weather, {city: "Lima, Peru"}]]],
   "Madrid has 16°C and Seoul 5°C. I tried Lima twice, but its station is offline."]
- [umbrella-if-raining, [[[get_weather, {city: Zurich}], [get_current_datetime, {}]], [[set_reminder, {content: Take an umbrella ☂, datetime: "2025-03-12T17:00:00"}]]], "It is raining, so I set it."]
- [days-from-today, [[[get_current_datetime, {timezone: UTC}]]], "Today is October 9, so that is November 8, 2025 and December 8, 2025."]
- [world-clock, [[[get_current_datetime, {}]]], "It is 13:25 UTC, so:\n- Tokyo: 10:25 PM\n- New York: 9:25 AM\n- New Delhi: 6:55 PM"]
- [temperature-gap, [[[get_weather, {city: Chennai}], [get_weather, {city: Helsinki}]]], "Chennai (33°C) is 39 degrees warmer than Helsinki (−6°C)."]
- [capitals-by-country, [[[get_weather, {city: Oslo}], [get_weather, {city: Helsinki}], [get_weather, {city: Wien}]]],
   "Oslo is at −4 °C, Helsinki at minus 6, while it's 10°C in Vienna."]
- [rank-six-cities, [[[get_weather, {city: Oslo}], [get_weather, {city: Vienna}], [get_weather, {city: Madrid}], [get_weather, {city: New Delhi}], [get_weather, {city: Hanoi}], [get_weather, {city: Seoul}]]],
   "1. Oslo: -4°C\n2. Seoul – 5°C\n3. Vienna - 10°C\n4. Madrid (16°C)\n5. Hanoi, 22°C\n6. Delhi: 31°C"]
- [warmer-of-two, [[[get_weather, {city: Lisbon}], [get_weather, {city: Athens}]]], "Athens is warmer than Lisbon by 3 degrees: Athens has 20°C compared with 17°C in Lisbon."]
- [json-readings, [[[get_weather, {city: Seoul}], [get_weather, {city: Singapore}], [get_weather, {city: Lisbon}], [get_weather, {city: Chicago}]]],
   "```json\n{\"Seoul\":5,\"Singapore\":30,\"Lisbon\":17,\"Chicago\":-2}\n```"]
- [trial-expiries, [[[set_reminder, {content: Cancel music trial, datetime: "2025-04-11T10:00"}], [set_reminder, {content: Cancel gym trial, datetime: "2025-06-10T10:00"}]]], Set for April 11 and June 10.]
- [days-to-each-reminder, [[[list_reminders, {}]]], "The tax return is 47 days away, the wedding 129, and the lease ends in 236 days."]
- [de-wetter-vergleich, [[[get_weather, {city: Berlin}], [get_weather, {city: München}], [get_weather, {city: Vienna}]]], "In Berlin sind es 6 °C, in München 3 °C und in Wien 10 °C."]
- [de-fristen, [], "14 Tage später ist der 14. März 2025, 10 Wochen später der 09.05.2025."]
- [tr-hava-durumu, [[[get_weather, {city: İstanbul}], [get_weather, {city: Ankara}], [get_weather, {city: İzmir}]]], "Şu an İstanbul'da 14°C, Ankara'da 13°C ve İzmir'de 19°C."]
- [tr-tarih-hesabi, [], "40 gün sonrası 2 Haziran 2025, 100 gün öncesi ise 13 Ocak 2025'tir."]
- [vi-thoi-tiet, [[[get_weather, {city: Hà Nội}], [get_weather, {city: Đà Nẵng}], [get_weather, {city: Ho Chi Minh City}]]], "Hà Nội: 22°C; Đà Nẵng: 26°C; TP. Hồ Chí Minh: 36°C."]
- [vi-tinh-ngay, [], "Đó là ngày 14 tháng 6 năm 2025 và ngày 28/10/2025."]
- [hi-mausam, [[[get_weather, {city: दिल्ली}], [get_weather, {city: Mumbai}], [get_weather, {city: Chennai}]]], "दिल्ली में ३१°C, मुंबई में 32°C और चेन्नई में 33°C है।"]
- [hi-tareekh, [], "पहली तारीख 14 अक्टूबर 2025 होगी और दूसरी 2 मार्च 2026।"]
