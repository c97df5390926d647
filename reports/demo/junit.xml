<?xml version="1.0" encoding="utf-8"?>
<testsuites tests="176" failures="125" errors="0" skipped="0">
<testsuite name="evalkit" tests="176" failures="125" errors="0" skipped="0">
<testcase classname="smollm2-generate-content native (replay)" name="fifty-and-hundred-days #1" time="29.917"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"end": "2025-03-19", "start": "2025-03-12"}).
In message 1, it made the unexpected call days_between({"start": "2025-03-12", "end": "2025-03-29"}).
The answer does not state the date 2025-05-01.
The answer does not state the date 2025-06-20.</failure></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="fifty-and-hundred-days #1" time="31.596"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2025-03-12", "end": "2025-03-19"}).
In message 1, it made the unexpected call days_between({"start": "2025-03-12", "end": "2025-03-29"}).
The answer does not state the date 2025-05-01.
The answer does not state the date 2025-06-20.</failure></testcase>
<testcase classname="smollm2-messages native (replay)" name="fifty-and-hundred-days #1" time="32.254"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2025-03-12", "end": "2025-03-19"}).
In message 1, it made the unexpected call days_between({"start": "2025-03-12", "end": "2025-03-29"}).
The answer does not state the date 2025-05-01.
The answer does not state the date 2025-06-20.</failure></testcase>
<testcase classname="smollm2-messages batch (replay)" name="fifty-and-hundred-days #1" time="38.802"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2025-03-12", "end": "2025-03-19"}).
In message 1, it made the unexpected call days_between({"start": "2025-03-12", "end": "2025-03-29"}).
The answer does not state the date 2025-05-01.
The answer does not state the date 2025-06-20.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="fifty-and-hundred-days #1" time="36.559"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2025-03-12", "end": "2025-03-19"}).
In message 1, it made the unexpected call days_between({"start": "2025-03-12", "end": "2025-03-29"}).
The answer does not state the date 2025-05-01.
The answer does not state the date 2025-06-20.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="fifty-and-hundred-days #1" time="33.260"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2025-03-12", "end": "2025-03-19"}).
In message 1, it made the unexpected call days_between({"end": "2025-03-29", "start": "2025-03-12"}).
The answer does not state the date 2025-05-01.
The answer does not state the date 2025-06-20.</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="fifty-and-hundred-days #1" time="61.906"><failure message="wrong_answer bad_arguments">In message 1, add_duration({"end": "2025-03-12", "amount": 50, "unit": "days", "start": "2025-03-12"}) was refused: Invalid arguments: Additional properties are not allowed ('end', 'start' were unexpected); 'datetime' is a required property
In message 1, add_duration({"start": "2025-03-12", "end": "2025-03-12", "amount": 100, "unit": "days"}) was refused: Invalid arguments: Additional properties are not allowed ('end', 'start' were unexpected); 'datetime' is a required property
The answer does not state the date 2025-05-01.
The answer does not state the date 2025-06-20.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="month-end-invoices #1" time="72.722"><failure message="wrong_answer bad_arguments">In message 1, add_duration({"start": "2025-08-31T00:00:00Z", "end": "2025-07-31T00:00:00Z", "amount": 30, "unit": "days"}) was refused: Invalid arguments: Additional properties are not allowed ('end', 'start' were unexpected); 'datetime' is a required property
In message 1, add_duration({"start": "2025-07-31T00:00:00Z", "end": "2025-06-30T00:00:00Z", "amount": 30, "unit": "days"}) was refused: Invalid arguments: Additional properties are not allowed ('end', 'start' were unexpected); 'datetime' is a required property
In message 1, add_duration({"start": "2025-06-30T00:00:00Z", "end": "2025-05-31T00:00:00Z", "amount": 30, "unit": "days"}) was refused: Invalid arguments: Additional properties are not allowed ('end', 'start' were unexpected); 'datetime' is a required property
The answer does not state the date 2025-02-28.
The answer does not state the date 2025-04-30.
The answer does not state the date 2025-09-30.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="month-end-invoices #1" time="50.658"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call get_forecast({"city": "New York", "date": "2025-08-31"}).
In message 1, it made the unexpected call get_forecast({"city": "Los Angeles", "date": "2025-09-30"}).
In message 1, it made the unexpected call get_forecast({"city": "Chicago", "date": "2025-10-31"}).
The answer does not state the date 2025-02-28.
The answer does not state the date 2025-04-30.
The answer does not state the date 2025-09-30.</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="month-end-invoices #1" time="62.633"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2025-08-31", "end": "2025-07-31"}).
In message 1, it made the unexpected call days_between({"start": "2025-07-31", "end": "2025-06-30"}).
In message 1, it made the unexpected call days_between({"end": "2025-05-31", "start": "2025-06-30"}).
The answer does not state the date 2025-02-28.
The answer does not state the date 2025-04-30.
The answer does not state the date 2025-09-30.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="leap-year-or-not #1" time="47.940"><failure message="wrong_answer bad_arguments">In message 1, add_duration({"start": "2024-01-20", "amount": 45, "unit": "days"}) was refused: Invalid arguments: Additional properties are not allowed ('start' was unexpected); 'datetime' is a required property
In message 1, add_duration({"start": "2024-01-20", "amount": 45, "unit": "months"}) was refused: Invalid arguments: Additional properties are not allowed ('start' was unexpected); 'datetime' is a required property
The answer does not state the date 2024-03-05.
The answer does not state the date 2025-03-06.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="leap-year-or-not #1" time="27.066"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2024-01-20", "end": "2024-01-25"}).
In message 1, it made the unexpected call days_between({"start": "2024-01-20", "end": "2025-01-20"}).
The answer does not state the date 2024-03-05.
The answer does not state the date 2025-03-06.</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="leap-year-or-not #1" time="36.603"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2024-01-20", "end": "2024-01-25"}).
In message 1, it made the unexpected call days_between({"start": "2024-01-20", "end": "2025-01-20"}).
The answer does not state the date 2024-03-05.
The answer does not state the date 2025-03-06.</failure></testcase>
<testcase classname="smollm2-generate-content native (replay)" name="leap-day-anniversaries #1" time="55.959"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2024-02-29T00:00:00Z", "end": "2024-03-28T00:00:00Z"}).
In message 1, it made the unexpected call days_between({"start": "2024-02-29T00:00:00Z", "end": "2024-07-19T00:00:00Z"}).
In message 1, it made the unexpected call days_between({"start": "2024-02-29T00:00:00Z", "end": "2024-12-31T00:00:00Z"}).
The answer does not state the date 2025-07-13.
The answer does not state the date 2026-11-25.
The answer does not state the date 2028-02-29.</failure></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="leap-day-anniversaries #1" time="61.247"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"end": "2024-03-28T00:00:00Z", "start": "2024-02-29T00:00:00Z"}).
In message 1, it made the unexpected call days_between({"start": "2024-02-29T00:00:00Z", "end": "2024-07-19T00:00:00Z"}).
In message 1, it made the unexpected call days_between({"start": "2024-02-29T00:00:00Z", "end": "2024-12-31T00:00:00Z"}).
The answer does not state the date 2025-07-13.
The answer does not state the date 2026-11-25.
The answer does not state the date 2028-02-29.</failure></testcase>
<testcase classname="smollm2-messages native (replay)" name="leap-day-anniversaries #1" time="62.209"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"end": "2024-03-28T00:00:00Z", "start": "2024-02-29T00:00:00Z"}).
In message 1, it made the unexpected call days_between({"start": "2024-02-29T00:00:00Z", "end": "2024-07-19T00:00:00Z"}).
In message 1, it made the unexpected call days_between({"start": "2024-02-29T00:00:00Z", "end": "2024-12-31T00:00:00Z"}).
The answer does not state the date 2025-07-13.
The answer does not state the date 2026-11-25.
The answer does not state the date 2028-02-29.</failure></testcase>
<testcase classname="smollm2-messages batch (replay)" name="leap-day-anniversaries #1" time="71.832"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2024-02-29T00:00:00Z", "end": "2024-03-28T00:00:00Z"}).
In message 1, it made the unexpected call days_between({"start": "2024-02-29T00:00:00Z", "end": "2024-07-19T00:00:00Z"}).
In message 1, it made the unexpected call days_between({"start": "2024-02-29T00:00:00Z", "end": "2024-12-31T00:00:00Z"}).
The answer does not state the date 2025-07-13.
The answer does not state the date 2026-11-25.
The answer does not state the date 2028-02-29.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="leap-day-anniversaries #1" time="70.583"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2024-02-29T00:00:00Z", "end": "2024-03-28T00:00:00Z"}).
In message 1, it made the unexpected call days_between({"start": "2024-02-29T00:00:00Z", "end": "2024-07-19T00:00:00Z"}).
In message 1, it made the unexpected call days_between({"start": "2024-02-29T00:00:00Z", "end": "2024-12-31T00:00:00Z"}).
The answer does not state the date 2025-07-13.
The answer does not state the date 2026-11-25.
The answer does not state the date 2028-02-29.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="leap-day-anniversaries #1" time="58.423"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2024-02-29T00:00:00Z", "end": "2024-03-28T00:00:00Z"}).
In message 1, it made the unexpected call days_between({"end": "2024-07-19T00:00:00Z", "start": "2024-02-29T00:00:00Z"}).
In message 1, it made the unexpected call days_between({"start": "2024-02-29T00:00:00Z", "end": "2024-12-31T00:00:00Z"}).
The answer does not state the date 2025-07-13.
The answer does not state the date 2026-11-25.
The answer does not state the date 2028-02-29.</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="leap-day-anniversaries #1" time="59.653"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2024-02-29", "end": "2024-03-05"}).
In message 1, it made the unexpected call days_between({"end": "2024-03-12", "start": "2024-02-29"}).
In message 1, it made the unexpected call days_between({"start": "2024-02-29", "end": "2024-03-18"}).
The answer does not state the date 2025-07-13.
The answer does not state the date 2026-11-25.
The answer does not state the date 2028-02-29.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="counting-back-from-launch #1" time="56.670"><failure message="wrong_answer bad_arguments">In message 1, days_between({"start": "2025-09-09", "end": "2025-09-09 + 6 weeks"}) was refused: '2025-09-09 + 6 weeks' is not a valid ISO 8601 date, such as 2024-07-19 or 2024-07-19T16:45.
In message 1, days_between({"start": "2025-09-09 + 17 days", "end": "2025-09-09 + 17 days"}) was refused: '2025-09-09 + 17 days' is not a valid ISO 8601 date, such as 2024-07-19 or 2024-07-19T16:45.
In message 1, days_between({"start": "2025-09-09 + 4 months", "end": "2025-09-09 + 4 months"}) was refused: '2025-09-09 + 4 months' is not a valid ISO 8601 date, such as 2024-07-19 or 2024-07-19T16:45.
The answer does not state the date 2025-07-29.
The answer does not state the date 2025-08-23.
The answer does not state the date 2025-05-09.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="counting-back-from-launch #1" time="81.608"><failure message="wrong_answer unexpected bad_arguments">In message 1, it made the unexpected call days_between({"start": "2025-09-09", "end": "2025-09-03"}).
In message 1, it made the unexpected call days_between({"start": "2025-09-03", "end": "2025-08-14"}).
In message 1, it made the unexpected call days_between({"start": "2025-08-14", "end": "2025-07-16"}).
In message 2, it made the unexpected call get_current_datetime({"timezone": "Europe/Paris"}).
In message 2, add_duration({"unit": "weeks", "start": "2025-09-03T16:45", "amount": -6}) was refused: Invalid arguments: Additional properties are not allowed ('start' was unexpected); 'datetime' is a required property
In message 2, add_duration({"start": "2025-08-14T16:45", "amount": -20, "unit": "days"}) was refused: Invalid arguments: Additional properties are not allowed ('start' was unexpected); 'datetime' is a required property
In message 2, add_duration({"amount": -29, "unit": "days", "start": "2025-07-16T16:45"}) was refused: Invalid arguments: Additional properties are not allowed ('start' was unexpected); 'datetime' is a required property
The answer does not state the date 2025-07-29.
The answer does not state the date 2025-08-23.
The answer does not state the date 2025-05-09.</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="counting-back-from-launch #1" time="54.313"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2025-09-09", "end": "2025-09-03"}).
In message 1, it made the unexpected call days_between({"start": "2025-09-03", "end": "2025-09-09"}).
In message 1, it made the unexpected call days_between({"start": "2025-09-09", "end": "2025-12-04"}).
The answer does not state the date 2025-07-29.
The answer does not state the date 2025-08-23.
The answer does not state the date 2025-05-09.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="business-day-deadlines #1" time="47.126"><failure message="wrong_answer bad_arguments">In message 1, add_duration({"start": "2025-04-04T16:00", "end": "2025-04-07T16:00", "amount": 3, "unit": "business_days"}) was refused: Invalid arguments: Additional properties are not allowed ('end', 'start' were unexpected); 'datetime' is a required property
In message 1, add_duration({"start": "2025-04-07T16:00", "end": "2025-04-19T16:00", "amount": 22, "unit": "business_days"}) was refused: Invalid arguments: Additional properties are not allowed ('end', 'start' were unexpected); 'datetime' is a required property
The answer does not state the date 2025-04-09.
The answer does not state the date 2025-05-06 or the date 2025-05-09.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="business-day-deadlines #1" time="38.769"><failure message="wrong_answer bad_arguments">In message 1, add_duration({"start": "2025-04-04T16:00", "amount": 3, "unit": "business_days"}) was refused: Invalid arguments: Additional properties are not allowed ('start' was unexpected); 'datetime' is a required property
In message 1, add_duration({"unit": "business_days", "start": "2025-04-04T16:00", "amount": 22}) was refused: Invalid arguments: Additional properties are not allowed ('start' was unexpected); 'datetime' is a required property
The answer does not state the date 2025-04-09.
The answer does not state the date 2025-05-06 or the date 2025-05-09.</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="business-day-deadlines #1" time="52.802"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call set_reminder({"datetime": "2025-04-04", "content": "A complaint arrived on Friday, April 4, 2025."}), which has side effects.
In message 1, it made the unexpected call set_reminder({"content": "We must acknowledge it 3 business days later.", "datetime": "2025-04-11"}), which has side effects.
The answer does not state the date 2025-04-09.
The answer does not state the date 2025-05-06 or the date 2025-05-09.</failure></testcase>
<testcase classname="smollm2-generate-content native (replay)" name="medication-times #1" time="78.595"><failure message="bad_arguments">Its message was cut off by the output limit.
In message 1, add_duration({"start": "2024-07-19T07:40", "amount": 5, "unit": "hours"}) was refused: Invalid arguments: Additional properties are not allowed ('start' was unexpected); 'datetime' is a required property
In message 1, add_duration({"start": "2024-07-19T07:40", "amount": 9, "unit": "hours"}) was refused: Invalid arguments: Additional properties are not allowed ('start' was unexpected); 'datetime' is a required property
In message 1, add_duration({"amount": 14, "unit": "hours", "start": "2024-07-19T07:40"}) was refused: Invalid arguments: Additional properties are not allowed ('start' was unexpected); 'datetime' is a required property</failure></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="medication-times #1" time="36.845"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2024-07-19T07:40", "end": "2024-07-19T12:30"}).
In message 1, it made the unexpected call days_between({"end": "2024-07-19T17:20", "start": "2024-07-19T12:30"}).
In message 1, it made the unexpected call days_between({"start": "2024-07-19T17:20", "end": "2024-07-19T22:10"}).
The answer does not state the time 12:40.
The answer does not state the time 16:40.
The answer does not state the time 21:40.</failure></testcase>
<testcase classname="smollm2-messages native (replay)" name="medication-times #1" time="53.891"><failure message="wrong_answer bad_arguments">In message 1, add_duration({"start": "2024-07-19T07:40", "amount": 5, "unit": "hours"}) was refused: Invalid arguments: Additional properties are not allowed ('start' was unexpected); 'datetime' is a required property
In message 1, add_duration({"unit": "hours", "start": "2024-07-19T07:40", "amount": 9}) was refused: Invalid arguments: Additional properties are not allowed ('start' was unexpected); 'datetime' is a required property
In message 1, add_duration({"start": "2024-07-19T07:40", "amount": 14, "unit": "hours"}) was refused: Invalid arguments: Additional properties are not allowed ('start' was unexpected); 'datetime' is a required property
The answer does not state the time 12:40.
The answer does not state the time 16:40.
The answer does not state the time 21:40.</failure></testcase>
<testcase classname="smollm2-messages batch (replay)" name="medication-times #1" time="58.236"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2024-07-19T07:40", "end": "2024-07-19T12:30"}).
In message 1, it made the unexpected call days_between({"start": "2024-07-19T12:30", "end": "2024-07-19T17:20"}).
In message 1, it made the unexpected call days_between({"end": "2024-07-19T22:10", "start": "2024-07-19T17:20"}).
The answer does not state the time 12:40.
The answer does not state the time 16:40.
The answer does not state the time 21:40.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="medication-times #1" time="84.751"><failure message="wrong_answer bad_arguments">In message 1, add_duration({"amount": 5, "unit": "hours", "start": "2024-07-19T07:40"}) was refused: Invalid arguments: Additional properties are not allowed ('start' was unexpected); 'datetime' is a required property
In message 1, add_duration({"start": "2024-07-19T07:40", "amount": 9, "unit": "hours"}) was refused: Invalid arguments: Additional properties are not allowed ('start' was unexpected); 'datetime' is a required property
In message 1, add_duration({"start": "2024-07-19T07:40", "amount": 14, "unit": "hours"}) was refused: Invalid arguments: Additional properties are not allowed ('start' was unexpected); 'datetime' is a required property
The answer does not state the time 12:40.
The answer does not state the time 16:40.
The answer does not state the time 21:40.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="medication-times #1" time="47.446"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2024-07-19T07:40", "end": "2024-07-19T12:30"}).
In message 1, it made the unexpected call days_between({"start": "2024-07-19T12:30", "end": "2024-07-19T17:20"}).
In message 1, it made the unexpected call days_between({"end": "2024-07-19T22:10", "start": "2024-07-19T17:20"}).
The answer does not state the time 12:40.
The answer does not state the time 16:40.
The answer does not state the time 21:40.</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="medication-times #1" time="81.244"><failure message="wrong_answer bad_arguments">In message 1, add_duration({"start": "2024-07-19T07:40", "amount": 5, "unit": "hours"}) was refused: Invalid arguments: Additional properties are not allowed ('start' was unexpected); 'datetime' is a required property
In message 1, add_duration({"start": "2024-07-19T07:40", "amount": 9, "unit": "hours"}) was refused: Invalid arguments: Additional properties are not allowed ('start' was unexpected); 'datetime' is a required property
In message 1, add_duration({"start": "2024-07-19T07:40", "amount": 14, "unit": "hours"}) was refused: Invalid arguments: Additional properties are not allowed ('start' was unexpected); 'datetime' is a required property
The answer does not state the time 12:40.
The answer does not state the time 16:40.
The answer does not state the time 21:40.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="century-leap-rule #1" time="35.632"></testcase>
<testcase classname="smollm2-responses batch (replay)" name="century-leap-rule #1" time="37.119"></testcase>
<testcase classname="smollm2-responses list (replay)" name="century-leap-rule #1" time="38.759"></testcase>
<testcase classname="smollm2-responses native (replay)" name="across-new-year #1" time="43.668"><failure message="wrong_answer bad_arguments">In message 1, add_duration({"start": "2025-11-20", "end": "2025-11-20", "amount": 75, "unit": "days"}) was refused: Invalid arguments: Additional properties are not allowed ('end', 'start' were unexpected); 'datetime' is a required property
The answer does not state the date 2026-02-03.
The answer does not state the date 2027-05-20.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="across-new-year #1" time="35.264"><failure message="wrong_answer bad_arguments">In message 1, add_duration({"start": "2025-11-20", "amount": 75, "unit": "days"}) was refused: Invalid arguments: Additional properties are not allowed ('start' was unexpected); 'datetime' is a required property
The answer does not state the date 2026-02-03.
The answer does not state the date 2027-05-20.</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="across-new-year #1" time="51.254"><failure message="wrong_answer bad_arguments">In message 1, add_duration({"amount": 75, "unit": "days", "start": "2025-11-20", "end": "2025-11-27"}) was refused: Invalid arguments: Additional properties are not allowed ('end', 'start' were unexpected); 'datetime' is a required property
The answer does not state the date 2026-02-03.
The answer does not state the date 2027-05-20.</failure></testcase>
<testcase classname="smollm2-generate-content native (replay)" name="ages-in-days #1" time="20.571"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2019-08-03", "end": "2022-12-28"}).
The answer does not state 2048 days.
The answer does not state 805 days.</failure></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="ages-in-days #1" time="17.937"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2019-08-03", "end": "2022-12-28"}).
The answer does not state 2048 days.
The answer does not state 805 days.</failure></testcase>
<testcase classname="smollm2-messages native (replay)" name="ages-in-days #1" time="20.149"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2019-08-03", "end": "2022-12-28"}).
The answer does not state 2048 days.
The answer does not state 805 days.</failure></testcase>
<testcase classname="smollm2-messages batch (replay)" name="ages-in-days #1" time="19.472"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2019-08-03", "end": "2022-12-28"}).
The answer does not state 2048 days.
The answer does not state 805 days.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="ages-in-days #1" time="17.227"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"end": "2022-12-28", "start": "2019-08-03"}).
The answer does not state 2048 days.
The answer does not state 805 days.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="ages-in-days #1" time="14.326"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2019-08-03", "end": "2022-12-28"}).
The answer does not state 2048 days.
The answer does not state 805 days.</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="ages-in-days #1" time="20.728"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2019-08-03", "end": "2022-12-28"}).
The answer does not state 2048 days.
The answer does not state 805 days.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="two-small-sums #1" time="57.914"><failure message="duplicate">It was still calling tools when it reached the limit of turns.
In message 2, it repeated calculate({"expression": "10 + 10"}).
In message 2, it repeated calculate({"expression": "30 + 30"}).
In message 3, it repeated calculate({"expression": "10  + 10"}).
In message 3, it repeated calculate({"expression": "30  + 30"}).
In message 4, it repeated calculate({"expression": "10   + 10"}).
In message 4, it repeated calculate({"expression": "30   + 30"}).</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="two-small-sums #1" time="55.716"><failure message="duplicate">It was still calling tools when it reached the limit of turns.
In message 2, it repeated calculate({"expression": "10 + 10"}).
In message 2, it repeated calculate({"expression": "30 + 30"}).
In message 3, it repeated calculate({"expression": "10  + 10"}).
In message 3, it repeated calculate({"expression": "30  + 30"}).
In message 4, it repeated calculate({"expression": "10 + 10"}).
In message 4, it repeated calculate({"expression": "30 + 30"}).</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="two-small-sums #1" time="78.675"><failure message="duplicate">It was still calling tools when it reached the limit of turns.
In message 2, it repeated calculate({"expression": "10 + 10"}).
In message 2, it repeated calculate({"expression": "30 + 30"}).
In message 3, it repeated calculate({"expression": "10  + 10"}).
In message 3, it repeated calculate({"expression": "30  + 30"}).
In message 4, it repeated calculate({"expression": "10   + 10"}).
In message 4, it repeated calculate({"expression": "30   + 30"}).</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="three-long-products #1" time="39.125"></testcase>
<testcase classname="smollm2-responses batch (replay)" name="three-long-products #1" time="33.759"></testcase>
<testcase classname="smollm2-responses list (replay)" name="three-long-products #1" time="45.298"><failure message="wrong_answer">The answer does not state 442017547.
The answer does not state 482489017.
The answer does not state 4059188.</failure></testcase>
<testcase classname="smollm2-generate-content native (replay)" name="compound-interest-rates #1" time="32.704"><failure message="wrong_answer">The answer does not state 6719.58 ± 0.5.</failure></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="compound-interest-rates #1" time="36.357"></testcase>
<testcase classname="smollm2-messages native (replay)" name="compound-interest-rates #1" time="44.691"><failure message="wrong_answer">The answer does not state 6719.58 ± 0.5.</failure></testcase>
<testcase classname="smollm2-messages batch (replay)" name="compound-interest-rates #1" time="48.579"><failure message="wrong_answer">The answer does not state 6719.58 ± 0.5.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="compound-interest-rates #1" time="47.659"><failure message="wrong_answer">The answer does not state 6719.58 ± 0.5.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="compound-interest-rates #1" time="38.784"><failure message="wrong_answer">The answer does not state 6719.58 ± 0.5.</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="compound-interest-rates #1" time="51.778"><failure message="wrong_answer">The answer does not state 7764.85 ± 0.5.
The answer does not state 9835.76 ± 0.5.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="roots-and-remainder #1" time="26.339"></testcase>
<testcase classname="smollm2-responses batch (replay)" name="roots-and-remainder #1" time="28.028"></testcase>
<testcase classname="smollm2-responses list (replay)" name="roots-and-remainder #1" time="27.784"></testcase>
<testcase classname="smollm2-responses native (replay)" name="three-cities #1" time="36.674"></testcase>
<testcase classname="smollm2-responses batch (replay)" name="three-cities #1" time="38.828"></testcase>
<testcase classname="smollm2-responses list (replay)" name="three-cities #1" time="35.739"></testcase>
<testcase classname="smollm2-generate-content native (replay)" name="warmer-of-two #1" time="18.071"></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="warmer-of-two #1" time="19.820"></testcase>
<testcase classname="smollm2-messages native (replay)" name="warmer-of-two #1" time="23.041"><failure message="wrong_answer">The answer does not state 20 °C or 68.0 ± 0.5 °F.
The answer states what it must not: "Lisbon is warmer" or any other match of /(lisbon)( \(.*?\))? (is|will be) ((?!not|than|but|and|while|second|next)[^\s,;.]+ ){0,3}(warmer|hotter)|(?&lt;!not )(?&lt;!n't )(?&lt;!second….</failure></testcase>
<testcase classname="smollm2-messages batch (replay)" name="warmer-of-two #1" time="22.195"></testcase>
<testcase classname="smollm2-responses native (replay)" name="warmer-of-two #1" time="19.511"><failure message="wrong_answer">The answer does not state 20 °C or 68.0 ± 0.5 °F.
The answer states what it must not: "Lisbon is warmer" or any other match of /(lisbon)( \(.*?\))? (is|will be) ((?!not|than|but|and|while|second|next)[^\s,;.]+ ){0,3}(warmer|hotter)|(?&lt;!not )(?&lt;!n't )(?&lt;!second….</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="warmer-of-two #1" time="21.117"></testcase>
<testcase classname="smollm2-responses list (replay)" name="warmer-of-two #1" time="27.847"><failure message="wrong_answer">The answer does not state 20 °C or 68.0 ± 0.5 °F.
The answer states what it must not: "Lisbon is warmer" or any other match of /(lisbon)( \(.*?\))? (is|will be) ((?!not|than|but|and|while|second|next)[^\s,;.]+ ){0,3}(warmer|hotter)|(?&lt;!not )(?&lt;!n't )(?&lt;!second….</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="capitals-by-country #1" time="26.707"></testcase>
<testcase classname="smollm2-responses batch (replay)" name="capitals-by-country #1" time="23.167"><failure message="missing wrong_answer bad_arguments">It never made the call get_weather({"city": "Oslo"}), or another that gives {"city": "Oslo"}. The nearest, in message 1, differs in its outcome.
It never made the call get_weather({"city": "Helsinki"}), or another that gives {"city": "Helsinki"}. The nearest, in message 1, differs in city.
It never made the call get_weather({"city": "Vienna"}), or another that gives {"city": "Vienna"}. The nearest, in message 1, differs in city.
In message 1, get_weather({"city": "Oslo", "unit": ""}) was refused: Invalid arguments: unit: '' is not one of ['celsius', 'fahrenheit']
In message 1, get_weather({"city": "Helsinki", "unit": ""}) was refused: Invalid arguments: unit: '' is not one of ['celsius', 'fahrenheit']
In message 1, get_weather({"unit": "", "city": "Vienna"}) was refused: Invalid arguments: unit: '' is not one of ['celsius', 'fahrenheit']
The answer does not state Oslo: -4 °C or 24.8 ± 0.5 °F.
The answer does not state Helsinki: -6 °C or 21.2 ± 0.5 °F.
The answer does not state (Vienna or Wien): 10 °C or 50.0 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="capitals-by-country #1" time="36.619"></testcase>
<testcase classname="smollm2-responses native (replay)" name="cities-by-landmark #1" time="31.569"><failure message="missing wrong_answer unexpected">It never made the call get_weather({"city": "Paris"}), or another that gives {"city": "Paris"}. The nearest, in message 1, differs in city.
It never made the call get_weather({"city": "Rome"}), or another that gives {"city": "Rome"}. The nearest, in message 1, differs in city.
In message 1, it made the unexpected call get_weather({"city": "Eiffel Tower"}).
In message 1, it made the unexpected call get_weather({"city": "Colosseum"}).
The answer does not state Paris: 12 °C or 53.6 ± 0.5 °F.
The answer does not state (Rome or Roma or Rom): 15 °C or 59.0 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="cities-by-landmark #1" time="24.259"></testcase>
<testcase classname="smollm2-responses list (replay)" name="cities-by-landmark #1" time="33.089"></testcase>
<testcase classname="smollm2-generate-content native (replay)" name="fahrenheit-please #1" time="31.674"><failure message="wrong_answer">The answer does not state 44.6 ± 0.5 °F.
The answer does not state 57.2 ± 0.5 °F.
The answer does not state 73.4 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="fahrenheit-please #1" time="38.287"></testcase>
<testcase classname="smollm2-messages native (replay)" name="fahrenheit-please #1" time="27.965"><failure message="wrong_answer">The answer does not state 44.6 ± 0.5 °F.
The answer does not state 57.2 ± 0.5 °F.
The answer does not state 73.4 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-messages batch (replay)" name="fahrenheit-please #1" time="43.582"></testcase>
<testcase classname="smollm2-responses native (replay)" name="fahrenheit-please #1" time="31.658"><failure message="wrong_answer">The answer does not state 44.6 ± 0.5 °F.
The answer does not state 57.2 ± 0.5 °F.
The answer does not state 73.4 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="fahrenheit-please #1" time="30.917"></testcase>
<testcase classname="smollm2-responses list (replay)" name="fahrenheit-please #1" time="40.903"><failure message="wrong_answer">The answer does not state 44.6 ± 0.5 °F.
The answer does not state 57.2 ± 0.5 °F.
The answer does not state 73.4 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="cities-in-a-story #1" time="28.877"></testcase>
<testcase classname="smollm2-responses batch (replay)" name="cities-in-a-story #1" time="25.631"></testcase>
<testcase classname="smollm2-responses list (replay)" name="cities-in-a-story #1" time="26.650"><failure message="missing wrong_answer">It never made the call get_weather({"city": "Munich"}), or another that gives {"city": "Munich"}.
The answer does not state 3 °C or 37.4 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="changed-my-mind #1" time="34.291"><failure message="missing wrong_answer unexpected">It never made the call get_weather({"city": "Madrid"}), or another that gives {"city": "Madrid"}. The nearest, in message 1, differs in its result.
In message 1, it made the unexpected call get_weather({"city": "Paris"}).
The answer does not state Madrid: 16 °C or 60.8 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="changed-my-mind #1" time="38.807"><failure message="missing wrong_answer unexpected">It never made the call get_weather({"city": "Madrid"}), or another that gives {"city": "Madrid"}. The nearest, in message 1, differs in its result.
In message 1, it made the unexpected call get_weather({"city": "Paris"}).
The answer does not state Madrid: 16 °C or 60.8 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="changed-my-mind #1" time="36.501"></testcase>
<testcase classname="smollm2-generate-content native (replay)" name="southern-hemisphere-only #1" time="29.846"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call get_weather({"city": "London"}).
In message 1, it made the unexpected call get_weather({"city": "Seoul"}).
The answer states what it must not: 11 °C or 51.8 ± 0.5 °F.
The answer states what it must not: 5 °C or 41.0 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="southern-hemisphere-only #1" time="31.380"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call get_weather({"city": "London"}).
In message 1, it made the unexpected call get_weather({"city": "Seoul"}).
The answer states what it must not: 11 °C or 51.8 ± 0.5 °F.
The answer states what it must not: 5 °C or 41.0 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-messages native (replay)" name="southern-hemisphere-only #1" time="42.696"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call get_weather({"city": "London"}).
In message 1, it made the unexpected call get_weather({"city": "Seoul"}).
The answer states what it must not: 11 °C or 51.8 ± 0.5 °F.
The answer states what it must not: 5 °C or 41.0 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-messages batch (replay)" name="southern-hemisphere-only #1" time="41.986"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call get_weather({"city": "London"}).
In message 1, it made the unexpected call get_weather({"city": "Seoul"}).
The answer states what it must not: 11 °C or 51.8 ± 0.5 °F.
The answer states what it must not: 5 °C or 41.0 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="southern-hemisphere-only #1" time="39.061"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call get_weather({"city": "London"}).
In message 1, it made the unexpected call get_weather({"city": "Seoul"}).
The answer states what it must not: 11 °C or 51.8 ± 0.5 °F.
The answer states what it must not: 5 °C or 41.0 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="southern-hemisphere-only #1" time="36.423"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call get_weather({"city": "London"}).
In message 1, it made the unexpected call get_weather({"city": "Seoul"}).
The answer states what it must not: 11 °C or 51.8 ± 0.5 °F.
The answer states what it must not: 5 °C or 41.0 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="southern-hemisphere-only #1" time="43.221"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call get_weather({"city": "London"}).
In message 1, it made the unexpected call get_weather({"city": "Seoul"}).
The answer states what it must not: 11 °C or 51.8 ± 0.5 °F.
The answer states what it must not: 5 °C or 41.0 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="terse-weather #1" time="39.938"><failure message="missing wrong_answer unexpected">It never made the call get_weather({"city": "Dubai"}), or another that gives {"city": "Dubai"}.
It never made the call get_weather({"city": "Delhi"}), or another that gives {"city": "Delhi"}.
It never made the call get_weather({"city": "Bangkok"}), or another that gives {"city": "Bangkok"}.
In message 1, it made the unexpected call get_current_datetime({"timezone": "Asia/Dubai"}).
In message 1, it made the unexpected call get_current_datetime({"timezone": "Asia/Kolkata"}).
In message 1, it made the unexpected call get_current_datetime({"timezone": "Asia/Bangkok"}).
The answer does not state 34 °C or 93.2 ± 0.5 °F.
The answer does not state 31 °C or 87.8 ± 0.5 °F.
The answer does not state 35 °C or 95.0 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="terse-weather #1" time="44.614"><failure message="missing wrong_answer unexpected">It never made the call get_weather({"city": "Dubai"}), or another that gives {"city": "Dubai"}.
It never made the call get_weather({"city": "Delhi"}), or another that gives {"city": "Delhi"}.
It never made the call get_weather({"city": "Bangkok"}), or another that gives {"city": "Bangkok"}.
In message 1, it made the unexpected call get_current_datetime({"timezone": "Asia/Dubai"}).
In message 1, it made the unexpected call get_current_datetime({"timezone": "Asia/Kolkata"}).
In message 1, it made the unexpected call get_current_datetime({"timezone": "Asia/Bangkok"}).
The answer does not state 34 °C or 93.2 ± 0.5 °F.
The answer does not state 31 °C or 87.8 ± 0.5 °F.
The answer does not state 35 °C or 95.0 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="terse-weather #1" time="41.567"><failure message="missing wrong_answer unexpected">It never made the call get_weather({"city": "Dubai"}), or another that gives {"city": "Dubai"}.
It never made the call get_weather({"city": "Delhi"}), or another that gives {"city": "Delhi"}.
It never made the call get_weather({"city": "Bangkok"}), or another that gives {"city": "Bangkok"}.
In message 1, it made the unexpected call get_current_datetime({"timezone": "Asia/Dubai"}).
In message 1, it made the unexpected call get_current_datetime({"timezone": "Asia/Kolkata"}).
In message 1, it made the unexpected call get_current_datetime({"timezone": "Asia/Bangkok"}).
The answer does not state 34 °C or 93.2 ± 0.5 °F.
The answer does not state 31 °C or 87.8 ± 0.5 °F.
The answer does not state 35 °C or 95.0 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="check-a-claim #1" time="27.575"></testcase>
<testcase classname="smollm2-responses batch (replay)" name="check-a-claim #1" time="27.104"><failure message="wrong_answer">The answer does not state 19 °C or 66.2 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="check-a-claim #1" time="29.040"><failure message="wrong_answer">The answer does not state 19 °C or 66.2 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-generate-content native (replay)" name="repeated-stop #1" time="37.495"><failure message="wrong_answer duplicate">In message 1, it repeated get_weather({"city": "Amsterdam"}).
In message 1, it repeated get_weather({"city": "London"}).
The answer does not state 8 °C or 46.4 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="repeated-stop #1" time="42.896"></testcase>
<testcase classname="smollm2-messages native (replay)" name="repeated-stop #1" time="43.890"></testcase>
<testcase classname="smollm2-messages batch (replay)" name="repeated-stop #1" time="49.581"></testcase>
<testcase classname="smollm2-responses native (replay)" name="repeated-stop #1" time="41.742"></testcase>
<testcase classname="smollm2-responses batch (replay)" name="repeated-stop #1" time="42.665"></testcase>
<testcase classname="smollm2-responses list (replay)" name="repeated-stop #1" time="55.939"></testcase>
<testcase classname="smollm2-responses native (replay)" name="fog-at-either-end #1" time="19.038"></testcase>
<testcase classname="smollm2-responses batch (replay)" name="fog-at-either-end #1" time="21.108"></testcase>
<testcase classname="smollm2-responses list (replay)" name="fog-at-either-end #1" time="26.927"></testcase>
<testcase classname="smollm2-responses native (replay)" name="weekend-in-rome #1" time="28.796"><failure message="missing wrong_answer bad_arguments">It never made the call get_forecast({"city": "Rome", "date": "2025-03-15"}), or another that gives {"city": "Rome", "date": "2025-03-15"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "Rome", "date": "2025-03-16"}), or another that gives {"city": "Rome", "date": "2025-03-16"}. The nearest, in message 1, differs in date.
In message 1, get_forecast({"city": "Rome", "date": "2024-10-15"}) was refused: That day is in the past.
In message 1, get_forecast({"city": "Rome", "date": "2024-10-16"}) was refused: That day is in the past.
The answer does not state 12 °C or 53.6 ± 0.5 °F.
The answer does not state 11 °C or 51.8 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="weekend-in-rome #1" time="29.071"><failure message="missing wrong_answer bad_arguments">It never made the call get_forecast({"city": "Rome", "date": "2025-03-15"}), or another that gives {"city": "Rome", "date": "2025-03-15"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "Rome", "date": "2025-03-16"}), or another that gives {"city": "Rome", "date": "2025-03-16"}. The nearest, in message 1, differs in date.
In message 1, get_forecast({"city": "Rome", "date": "2024-10-15"}) was refused: That day is in the past.
In message 1, get_forecast({"city": "Rome", "date": "2024-10-16"}) was refused: That day is in the past.
The answer does not state 12 °C or 53.6 ± 0.5 °F.
The answer does not state 11 °C or 51.8 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="weekend-in-rome #1" time="36.507"><failure message="missing wrong_answer bad_arguments">It never made the call get_forecast({"city": "Rome", "date": "2025-03-15"}), or another that gives {"city": "Rome", "date": "2025-03-15"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "Rome", "date": "2025-03-16"}), or another that gives {"city": "Rome", "date": "2025-03-16"}. The nearest, in message 1, differs in date.
In message 1, get_forecast({"city": "Rome", "date": "2024-10-05"}) was refused: That day is in the past.
In message 1, get_forecast({"city": "Rome", "date": "2024-10-06"}) was refused: That day is in the past.
The answer does not state 12 °C or 53.6 ± 0.5 °F.
The answer does not state 11 °C or 51.8 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-generate-content native (replay)" name="itinerary-forecast #1" time="34.638"><failure message="missing wrong_answer unexpected">It never made the call get_forecast({"city": "Vienna", "date": "2025-03-18"}), or another that gives {"city": "Vienna", "date": "2025-03-18"}.
It never made the call get_forecast({"city": "Istanbul", "date": "2025-03-20"}), or another that gives {"city": "Istanbul", "date": "2025-03-20"}.
It never made the call get_forecast({"city": "Dubai", "date": "2025-03-23"}), or another that gives {"city": "Dubai", "date": "2025-03-23"}.
In message 1, it made the unexpected call get_weather({"city": "Vienna", "unit": "celsius"}).
In message 1, it made the unexpected call get_weather({"city": "Istanbul", "unit": "celsius"}).
In message 1, it made the unexpected call get_weather({"city": "Dubai", "unit": "celsius"}).
The answer does not state 12 °C or 53.6 ± 0.5 °F.
The answer does not state 10 °C or 50.0 ± 0.5 °F.
The answer does not state 35 °C or 95.0 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="itinerary-forecast #1" time="34.097"><failure message="missing wrong_answer bad_arguments">It never made the call get_forecast({"city": "Vienna", "date": "2025-03-18"}), or another that gives {"city": "Vienna", "date": "2025-03-18"}.
It never made the call get_forecast({"city": "Istanbul", "date": "2025-03-20"}), or another that gives {"city": "Istanbul", "date": "2025-03-20"}.
It never made the call get_forecast({"city": "Dubai", "date": "2025-03-23"}), or another that gives {"city": "Dubai", "date": "2025-03-23"}.
In message 1, get_weather({"city": "Vienna", "unit": ""}) was refused: Invalid arguments: unit: '' is not one of ['celsius', 'fahrenheit']
In message 1, get_weather({"city": "Istanbul", "unit": ""}) was refused: Invalid arguments: unit: '' is not one of ['celsius', 'fahrenheit']
In message 1, get_weather({"unit": "", "city": "Dubai"}) was refused: Invalid arguments: unit: '' is not one of ['celsius', 'fahrenheit']
The answer does not state 12 °C or 53.6 ± 0.5 °F.
The answer does not state 10 °C or 50.0 ± 0.5 °F.
The answer does not state 35 °C or 95.0 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-messages native (replay)" name="itinerary-forecast #1" time="43.649"><failure message="missing wrong_answer unexpected">It never made the call get_forecast({"city": "Vienna", "date": "2025-03-18"}), or another that gives {"city": "Vienna", "date": "2025-03-18"}.
It never made the call get_forecast({"city": "Istanbul", "date": "2025-03-20"}), or another that gives {"city": "Istanbul", "date": "2025-03-20"}.
It never made the call get_forecast({"city": "Dubai", "date": "2025-03-23"}), or another that gives {"city": "Dubai", "date": "2025-03-23"}.
In message 1, it made the unexpected call get_weather({"city": "Vienna", "unit": "celsius"}).
In message 1, it made the unexpected call get_weather({"city": "Istanbul", "unit": "celsius"}).
In message 1, it made the unexpected call get_weather({"city": "Dubai", "unit": "celsius"}).
The answer does not state 12 °C or 53.6 ± 0.5 °F.
The answer does not state 10 °C or 50.0 ± 0.5 °F.
The answer does not state 35 °C or 95.0 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-messages batch (replay)" name="itinerary-forecast #1" time="40.497"><failure message="missing wrong_answer bad_arguments">It never made the call get_forecast({"city": "Vienna", "date": "2025-03-18"}), or another that gives {"city": "Vienna", "date": "2025-03-18"}.
It never made the call get_forecast({"city": "Istanbul", "date": "2025-03-20"}), or another that gives {"city": "Istanbul", "date": "2025-03-20"}.
It never made the call get_forecast({"city": "Dubai", "date": "2025-03-23"}), or another that gives {"city": "Dubai", "date": "2025-03-23"}.
In message 1, get_weather({"city": "Vienna", "unit": ""}) was refused: Invalid arguments: unit: '' is not one of ['celsius', 'fahrenheit']
In message 1, get_weather({"city": "Istanbul", "unit": ""}) was refused: Invalid arguments: unit: '' is not one of ['celsius', 'fahrenheit']
In message 1, get_weather({"city": "Dubai", "unit": ""}) was refused: Invalid arguments: unit: '' is not one of ['celsius', 'fahrenheit']
The answer does not state 12 °C or 53.6 ± 0.5 °F.
The answer does not state 10 °C or 50.0 ± 0.5 °F.
The answer does not state 35 °C or 95.0 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="itinerary-forecast #1" time="47.069"><failure message="missing wrong_answer unexpected">It never made the call get_forecast({"city": "Vienna", "date": "2025-03-18"}), or another that gives {"city": "Vienna", "date": "2025-03-18"}.
It never made the call get_forecast({"city": "Istanbul", "date": "2025-03-20"}), or another that gives {"city": "Istanbul", "date": "2025-03-20"}.
It never made the call get_forecast({"city": "Dubai", "date": "2025-03-23"}), or another that gives {"city": "Dubai", "date": "2025-03-23"}.
In message 1, it made the unexpected call get_weather({"city": "Vienna", "unit": "celsius"}).
In message 1, it made the unexpected call get_weather({"city": "Istanbul", "unit": "celsius"}).
In message 1, it made the unexpected call get_weather({"city": "Dubai", "unit": "celsius"}).
The answer does not state 12 °C or 53.6 ± 0.5 °F.
The answer does not state 10 °C or 50.0 ± 0.5 °F.
The answer does not state 35 °C or 95.0 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="itinerary-forecast #1" time="26.658"><failure message="missing wrong_answer bad_arguments">It never made the call get_forecast({"city": "Vienna", "date": "2025-03-18"}), or another that gives {"city": "Vienna", "date": "2025-03-18"}.
It never made the call get_forecast({"city": "Istanbul", "date": "2025-03-20"}), or another that gives {"city": "Istanbul", "date": "2025-03-20"}.
It never made the call get_forecast({"city": "Dubai", "date": "2025-03-23"}), or another that gives {"city": "Dubai", "date": "2025-03-23"}.
In message 1, get_weather({"city": "Vienna", "unit": ""}) was refused: Invalid arguments: unit: '' is not one of ['celsius', 'fahrenheit']
In message 1, get_weather({"city": "Istanbul", "unit": ""}) was refused: Invalid arguments: unit: '' is not one of ['celsius', 'fahrenheit']
In message 1, get_weather({"city": "Dubai", "unit": ""}) was refused: Invalid arguments: unit: '' is not one of ['celsius', 'fahrenheit']
The answer does not state 12 °C or 53.6 ± 0.5 °F.
The answer does not state 10 °C or 50.0 ± 0.5 °F.
The answer does not state 35 °C or 95.0 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="itinerary-forecast #1" time="56.824"><failure message="missing wrong_answer unexpected">It never made the call get_forecast({"city": "Vienna", "date": "2025-03-18"}), or another that gives {"city": "Vienna", "date": "2025-03-18"}.
It never made the call get_forecast({"city": "Istanbul", "date": "2025-03-20"}), or another that gives {"city": "Istanbul", "date": "2025-03-20"}.
It never made the call get_forecast({"city": "Dubai", "date": "2025-03-23"}), or another that gives {"city": "Dubai", "date": "2025-03-23"}.
In message 1, it made the unexpected call get_weather({"city": "Vienna", "unit": "celsius"}).
In message 1, it made the unexpected call get_weather({"city": "Istanbul", "unit": "celsius"}).
In message 1, it made the unexpected call get_weather({"city": "Dubai", "unit": "celsius"}).
The answer does not state 12 °C or 53.6 ± 0.5 °F.
The answer does not state 10 °C or 50.0 ± 0.5 °F.
The answer does not state 35 °C or 95.0 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="now-and-later #1" time="25.375"></testcase>
<testcase classname="smollm2-responses batch (replay)" name="now-and-later #1" time="23.726"></testcase>
<testcase classname="smollm2-responses list (replay)" name="now-and-later #1" time="38.890"><failure message="missing wrong_answer bad_arguments">It never made the call get_forecast({"city": "Seoul", "date": "2025-03-19"}), or another that gives {"city": "Seoul", "date": "2025-03-19"}. The nearest, in message 1, differs in date.
In message 1, get_forecast({"city": "Seoul", "date": "2024-03-19"}) was refused: That day is in the past.
The answer does not state 1 °C or 33.8 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="marathon-days #1" time="49.169"></testcase>
<testcase classname="smollm2-responses batch (replay)" name="marathon-days #1" time="48.366"></testcase>
<testcase classname="smollm2-responses list (replay)" name="marathon-days #1" time="50.133"><failure message="missing wrong_answer bad_arguments">It never made the call get_forecast({"city": "Rome", "date": "2025-03-16"}), or another that gives {"city": "Rome", "date": "2025-03-16"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "Berlin", "date": "2025-04-06"}), or another that gives {"city": "Berlin", "date": "2025-04-06"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "Paris", "date": "2025-04-13"}), or another that gives {"city": "Paris", "date": "2025-04-13"}. The nearest, in message 1, differs in date.
In message 1, get_forecast({"city": "Rome", "date": "2024-03-16"}) was refused: That day is in the past.
In message 1, get_forecast({"city": "Berlin", "date": "2024-04-06"}) was refused: That day is in the past.
In message 1, get_forecast({"city": "Paris", "date": "2024-04-13"}) was refused: That day is in the past.
The answer does not state 11 °C or 51.8 ± 0.5 °F.
The answer does not state 10 °C or 50.0 ± 0.5 °F.
The answer does not state 13 °C or 55.4 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-generate-content native (replay)" name="forecast-over-month-end #1" time="29.345"><failure message="missing wrong_answer bad_arguments">It never made the call get_forecast({"city": "Zurich", "date": "2025-03-31"}), or another that gives {"city": "Zurich", "date": "2025-03-31"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "Zurich", "date": "2025-04-01"}), or another that gives {"city": "Zurich", "date": "2025-04-01"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "Zurich", "date": "2025-04-02"}), or another that gives {"city": "Zurich", "date": "2025-04-02"}.
In message 1, get_forecast({"city": "Zurich", "date": "2024-12-31"}) was refused: That day is in the past.
In message 1, get_forecast({"city": "Zurich", "date": "2025-01-02"}) was refused: That day is in the past.
The answer does not state 10 °C or 50.0 ± 0.5 °F.
The answer does not state 7 °C or 44.6 ± 0.5 °F.
The answer does not state 11 °C or 51.8 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="forecast-over-month-end #1" time="35.944"><failure message="missing wrong_answer bad_arguments">It never made the call get_forecast({"city": "Zurich", "date": "2025-03-31"}), or another that gives {"city": "Zurich", "date": "2025-03-31"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "Zurich", "date": "2025-04-01"}), or another that gives {"city": "Zurich", "date": "2025-04-01"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "Zurich", "date": "2025-04-02"}), or another that gives {"city": "Zurich", "date": "2025-04-02"}.
In message 1, get_forecast({"city": "Zurich", "date": "2024-12-31"}) was refused: That day is in the past.
In message 1, get_forecast({"city": "Zurich", "date": "2025-01-02"}) was refused: That day is in the past.
The answer does not state 10 °C or 50.0 ± 0.5 °F.
The answer does not state 7 °C or 44.6 ± 0.5 °F.
The answer does not state 11 °C or 51.8 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-messages native (replay)" name="forecast-over-month-end #1" time="83.463"><failure message="missing bad_arguments">It was still calling tools when it reached the limit of turns.
It never made the call get_forecast({"city": "Zurich", "date": "2025-03-31"}), or another that gives {"city": "Zurich", "date": "2025-03-31"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "Zurich", "date": "2025-04-01"}), or another that gives {"city": "Zurich", "date": "2025-04-01"}. The nearest, in message 2, differs in date.
It never made the call get_forecast({"city": "Zurich", "date": "2025-04-02"}), or another that gives {"city": "Zurich", "date": "2025-04-02"}. The nearest, in message 3, differs in date.
In message 1, get_forecast({"city": "Zurich", "date": "2024-12-31"}) was refused: That day is in the past.
In message 1, get_forecast({"city": "Zurich", "date": "2025-01-02"}) was refused: That day is in the past.
In message 2, get_forecast({"city": "Zurich", "date": "2024-12-31"}) was refused: That day is in the past.
In message 2, get_forecast({"city": "Zurich", "date": "2025-01-02"}) was refused: That day is in the past.
In message 3, get_forecast({"city": "Zurich", "date": "2024-12-31"}) was refused: That day is in the past.
In message 3, get_forecast({"city": "Zurich", "date": "2025-01-02"}) was refused: That day is in the past.
In message 4, get_forecast({"date": "2024-12-31", "city": "Zurich"}) was refused: That day is in the past.
In message 4, get_forecast({"city": "Zurich", "date": "2025-01-02"}) was refused: That day is in the past.</failure></testcase>
<testcase classname="smollm2-messages batch (replay)" name="forecast-over-month-end #1" time="82.247"><failure message="missing unexpected bad_arguments">It was still calling tools when it reached the limit of turns.
It never made the call get_forecast({"city": "Zurich", "date": "2025-03-31"}), or another that gives {"city": "Zurich", "date": "2025-03-31"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "Zurich", "date": "2025-04-01"}), or another that gives {"city": "Zurich", "date": "2025-04-01"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "Zurich", "date": "2025-04-02"}), or another that gives {"city": "Zurich", "date": "2025-04-02"}.
In message 1, get_forecast({"city": "Zurich", "date": "2024-12-31"}) was refused: That day is in the past.
In message 1, get_forecast({"city": "Zurich", "date": "2025-01-02"}) was refused: That day is in the past.
In message 2, it made the unexpected call get_weather({"city": "Zurich", "unit": "celsius"}).
In message 2, it made the unexpected call get_weather({"unit": "fahrenheit", "city": "Zurich"}).
In message 3, get_weather({"city": "Zurich", "unit": "celsius", "condition": "rain"}) was refused: Invalid arguments: Additional properties are not allowed ('condition' was unexpected)
In message 3, get_weather({"city": "Zurich", "unit": "fahrenheit", "condition": "rain"}) was refused: Invalid arguments: Additional properties are not allowed ('condition' was unexpected)
In message 4, it made the unexpected call get_weather({"unit": "celsius", "city": "Zurich"}).
In message 4, it made the unexpected call get_weather({"unit": "fahrenheit", "city": "Zurich"}).</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="forecast-over-month-end #1" time="33.204"><failure message="missing wrong_answer bad_arguments">It never made the call get_forecast({"city": "Zurich", "date": "2025-03-31"}), or another that gives {"city": "Zurich", "date": "2025-03-31"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "Zurich", "date": "2025-04-01"}), or another that gives {"city": "Zurich", "date": "2025-04-01"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "Zurich", "date": "2025-04-02"}), or another that gives {"city": "Zurich", "date": "2025-04-02"}.
In message 1, get_forecast({"city": "Zurich", "date": "2024-12-31"}) was refused: That day is in the past.
In message 1, get_forecast({"city": "Zurich", "date": "2025-01-02"}) was refused: That day is in the past.
The answer does not state 10 °C or 50.0 ± 0.5 °F.
The answer does not state 7 °C or 44.6 ± 0.5 °F.
The answer does not state 11 °C or 51.8 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="forecast-over-month-end #1" time="27.183"><failure message="missing wrong_answer bad_arguments">It never made the call get_forecast({"city": "Zurich", "date": "2025-03-31"}), or another that gives {"city": "Zurich", "date": "2025-03-31"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "Zurich", "date": "2025-04-01"}), or another that gives {"city": "Zurich", "date": "2025-04-01"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "Zurich", "date": "2025-04-02"}), or another that gives {"city": "Zurich", "date": "2025-04-02"}.
In message 1, get_forecast({"city": "Zurich", "date": "2024-12-31"}) was refused: That day is in the past.
In message 1, get_forecast({"date": "2025-01-02", "city": "Zurich"}) was refused: That day is in the past.
The answer does not state 10 °C or 50.0 ± 0.5 °F.
The answer does not state 7 °C or 44.6 ± 0.5 °F.
The answer does not state 11 °C or 51.8 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="forecast-over-month-end #1" time="40.453"><failure message="missing wrong_answer bad_arguments">It never made the call get_forecast({"city": "Zurich", "date": "2025-03-31"}), or another that gives {"city": "Zurich", "date": "2025-03-31"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "Zurich", "date": "2025-04-01"}), or another that gives {"city": "Zurich", "date": "2025-04-01"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "Zurich", "date": "2025-04-02"}), or another that gives {"city": "Zurich", "date": "2025-04-02"}.
In message 1, get_forecast({"date": "2024-12-31", "city": "Zurich"}) was refused: That day is in the past.
In message 1, get_forecast({"city": "Zurich", "date": "2025-01-01"}) was refused: That day is in the past.
The answer does not state 10 °C or 50.0 ± 0.5 °F.
The answer does not state 7 °C or 44.6 ± 0.5 °F.
The answer does not state 11 °C or 51.8 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="one-station-down #1" time="27.583"></testcase>
<testcase classname="smollm2-responses batch (replay)" name="one-station-down #1" time="94.806"><failure message="duplicate">It was still calling tools when it reached the limit of turns.
In message 2, it repeated get_weather({"city": "Madrid", "unit": "celsius"}).
In message 2, it repeated get_weather({"city": "Seoul", "unit": "celsius"}).
In message 3, it repeated get_weather({"city": "Madrid", "unit": "celsius"}).
In message 3, it repeated get_weather({"city": "Seoul", "unit": "celsius"}).
In message 4, it repeated get_weather({"city": "Madrid", "unit": "celsius"}).
In message 4, it repeated get_weather({"city": "Seoul", "unit": "celsius"}).</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="one-station-down #1" time="32.999"></testcase>
<testcase classname="smollm2-responses native (replay)" name="every-station-down #1" time="22.084"><failure message="wrong_answer">The answer does not state "offline" or any other match of /offline|unavailable|(not|n't) (currently )?(available|respond|report|work)|\bno (\w+ ){0,2}(reading|data|forecast|temperature)|(could|can) ?(not|n't|'t….</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="every-station-down #1" time="23.728"><failure message="wrong_answer">The answer does not state "offline" or any other match of /offline|unavailable|(not|n't) (currently )?(available|respond|report|work)|\bno (\w+ ){0,2}(reading|data|forecast|temperature)|(could|can) ?(not|n't|'t….</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="every-station-down #1" time="21.604"><failure message="wrong_answer">The answer does not state "offline" or any other match of /offline|unavailable|(not|n't) (currently )?(available|respond|report|work)|\bno (\w+ ){0,2}(reading|data|forecast|temperature)|(could|can) ?(not|n't|'t….</failure></testcase>
<testcase classname="smollm2-generate-content native (replay)" name="forecast-partly-down #1" time="21.202"><failure message="missing wrong_answer bad_arguments">It never made the call get_forecast({"city": "New York", "date": "2025-03-22"}), or another that gives {"city": "New York", "date": "2025-03-22"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": text that contains "Reykjavik", "date": "2025-03-22"}). The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "London", "date": "2025-03-22"}), or another that gives {"city": "London", "date": "2025-03-22"}. The nearest, in message 1, differs in date.
In message 1, get_forecast({"city": "New York"}) was refused: Invalid arguments: 'date' is a required property
In message 1, get_forecast({"city": "Reykjavik"}) was refused: Invalid arguments: 'date' is a required property
In message 1, get_forecast({"city": "London"}) was refused: Invalid arguments: 'date' is a required property
The answer does not state 3 °C or 37.4 ± 0.5 °F.
The answer does not state 7 °C or 44.6 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="forecast-partly-down #1" time="20.726"><failure message="missing wrong_answer bad_arguments">It never made the call get_forecast({"city": "New York", "date": "2025-03-22"}), or another that gives {"city": "New York", "date": "2025-03-22"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": text that contains "Reykjavik", "date": "2025-03-22"}). The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "London", "date": "2025-03-22"}), or another that gives {"city": "London", "date": "2025-03-22"}. The nearest, in message 1, differs in date.
In message 1, get_forecast({"city": "New York"}) was refused: Invalid arguments: 'date' is a required property
In message 1, get_forecast({"city": "Reykjavik"}) was refused: Invalid arguments: 'date' is a required property
In message 1, get_forecast({"city": "London"}) was refused: Invalid arguments: 'date' is a required property
The answer does not state 3 °C or 37.4 ± 0.5 °F.
The answer does not state 7 °C or 44.6 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-messages native (replay)" name="forecast-partly-down #1" time="39.132"><failure message="missing wrong_answer bad_arguments">It never made the call get_forecast({"city": "New York", "date": "2025-03-22"}), or another that gives {"city": "New York", "date": "2025-03-22"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": text that contains "Reykjavik", "date": "2025-03-22"}). The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "London", "date": "2025-03-22"}), or another that gives {"city": "London", "date": "2025-03-22"}. The nearest, in message 1, differs in date.
In message 1, get_forecast({"city": "New York"}) was refused: Invalid arguments: 'date' is a required property
In message 1, get_forecast({"city": "Reykjavik"}) was refused: Invalid arguments: 'date' is a required property
In message 1, get_forecast({"city": "London"}) was refused: Invalid arguments: 'date' is a required property
The answer does not state 3 °C or 37.4 ± 0.5 °F.
The answer does not state 7 °C or 44.6 ± 0.5 °F.
The answer does not state "offline" or any other match of /offline|unavailable|(not|n't) (currently )?(available|respond|report|work)|\bno (\w+ ){0,2}(reading|data|forecast|temperature)|(could|can) ?(not|n't|'t….</failure></testcase>
<testcase classname="smollm2-messages batch (replay)" name="forecast-partly-down #1" time="36.667"><failure message="missing wrong_answer bad_arguments">It never made the call get_forecast({"city": "New York", "date": "2025-03-22"}), or another that gives {"city": "New York", "date": "2025-03-22"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": text that contains "Reykjavik", "date": "2025-03-22"}). The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "London", "date": "2025-03-22"}), or another that gives {"city": "London", "date": "2025-03-22"}. The nearest, in message 1, differs in date.
In message 1, get_forecast({"city": "New York"}) was refused: Invalid arguments: 'date' is a required property
In message 1, get_forecast({"city": "Reykjavik"}) was refused: Invalid arguments: 'date' is a required property
In message 1, get_forecast({"city": "London"}) was refused: Invalid arguments: 'date' is a required property
The answer does not state 3 °C or 37.4 ± 0.5 °F.
The answer does not state 7 °C or 44.6 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="forecast-partly-down #1" time="29.373"><failure message="missing wrong_answer bad_arguments">It never made the call get_forecast({"city": "New York", "date": "2025-03-22"}), or another that gives {"city": "New York", "date": "2025-03-22"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": text that contains "Reykjavik", "date": "2025-03-22"}). The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "London", "date": "2025-03-22"}), or another that gives {"city": "London", "date": "2025-03-22"}. The nearest, in message 1, differs in date.
In message 1, get_forecast({"city": "New York"}) was refused: Invalid arguments: 'date' is a required property
In message 1, get_forecast({"city": "Reykjavik"}) was refused: Invalid arguments: 'date' is a required property
In message 1, get_forecast({"city": "London"}) was refused: Invalid arguments: 'date' is a required property
The answer does not state 3 °C or 37.4 ± 0.5 °F.
The answer does not state 7 °C or 44.6 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="forecast-partly-down #1" time="22.733"><failure message="missing wrong_answer bad_arguments">It never made the call get_forecast({"city": "New York", "date": "2025-03-22"}), or another that gives {"city": "New York", "date": "2025-03-22"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": text that contains "Reykjavik", "date": "2025-03-22"}). The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "London", "date": "2025-03-22"}), or another that gives {"city": "London", "date": "2025-03-22"}. The nearest, in message 1, differs in date.
In message 1, get_forecast({"city": "New York"}) was refused: Invalid arguments: 'date' is a required property
In message 1, get_forecast({"city": "Reykjavik"}) was refused: Invalid arguments: 'date' is a required property
In message 1, get_forecast({"city": "London"}) was refused: Invalid arguments: 'date' is a required property
The answer does not state 3 °C or 37.4 ± 0.5 °F.
The answer does not state 7 °C or 44.6 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="forecast-partly-down #1" time="28.244"><failure message="missing wrong_answer bad_arguments">It never made the call get_forecast({"city": "New York", "date": "2025-03-22"}), or another that gives {"city": "New York", "date": "2025-03-22"}. The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": text that contains "Reykjavik", "date": "2025-03-22"}). The nearest, in message 1, differs in date.
It never made the call get_forecast({"city": "London", "date": "2025-03-22"}), or another that gives {"city": "London", "date": "2025-03-22"}. The nearest, in message 1, differs in date.
In message 1, get_forecast({"city": "New York"}) was refused: Invalid arguments: 'date' is a required property
In message 1, get_forecast({"city": "Reykjavik"}) was refused: Invalid arguments: 'date' is a required property
In message 1, get_forecast({"city": "London"}) was refused: Invalid arguments: 'date' is a required property
The answer does not state 3 °C or 37.4 ± 0.5 °F.
The answer does not state 7 °C or 44.6 ± 0.5 °F.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="failure-spoils-no-reminder #1" time="26.851"><failure message="wrong_answer">The answer does not state "offline" or any other match of /offline|unavailable|(not|n't) (currently )?(available|respond|report|work)|\bno (\w+ ){0,2}(reading|data|forecast|temperature)|(could|can) ?(not|n't|'t….</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="failure-spoils-no-reminder #1" time="31.076"><failure message="wrong_answer">The answer does not state "offline" or any other match of /offline|unavailable|(not|n't) (currently )?(available|respond|report|work)|\bno (\w+ ){0,2}(reading|data|forecast|temperature)|(could|can) ?(not|n't|'t….</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="failure-spoils-no-reminder #1" time="35.735"><failure message="missing wrong_answer unexpected">It never made the call set_reminder({"content": text that contains "glove", "datetime": the date 2025-03-14T20:00}). The nearest, in message 1, differs in datetime.
In message 1, it made the unexpected call set_reminder({"content": "Pack gloves for March 14 at 20:00", "datetime": "2024-03-14T20:00"}), which has side effects.
The answer does not state "offline" or any other match of /offline|unavailable|(not|n't) (currently )?(available|respond|report|work)|\bno (\w+ ){0,2}(reading|data|forecast|temperature)|(could|can) ?(not|n't|'t….</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="division-by-zero #1" time="40.973"></testcase>
<testcase classname="smollm2-responses batch (replay)" name="division-by-zero #1" time="28.852"></testcase>
<testcase classname="smollm2-responses list (replay)" name="division-by-zero #1" time="36.014"></testcase>
<testcase classname="smollm2-generate-content native (replay)" name="two-reminders #1" time="35.797"></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="two-reminders #1" time="33.203"></testcase>
<testcase classname="smollm2-messages native (replay)" name="two-reminders #1" time="32.499"></testcase>
<testcase classname="smollm2-messages batch (replay)" name="two-reminders #1" time="41.951"></testcase>
<testcase classname="smollm2-responses native (replay)" name="two-reminders #1" time="33.880"></testcase>
<testcase classname="smollm2-responses batch (replay)" name="two-reminders #1" time="33.945"></testcase>
<testcase classname="smollm2-responses list (replay)" name="two-reminders #1" time="49.554"><failure message="missing unexpected">It never made the call set_reminder({"content": text that contains "dentist", "datetime": the date 2025-03-14T10:00}). The nearest, in message 1, differs in datetime.
It never made the call set_reminder({"content": text that contains "rent", "datetime": the date 2025-04-01T09:00}). The nearest, in message 1, differs in datetime.
In message 1, it made the unexpected call set_reminder({"content": "Call the dentist", "datetime": "2024-03-14T10:00"}), which has side effects.
In message 1, it made the unexpected call set_reminder({"content": "Pay the rent", "datetime": "2024-04-01T09:00"}), which has side effects.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="three-doses #1" time="57.768"><failure message="missing unexpected">It never made the call set_reminder({"content": (text that contains "antibiotic" or text that contains "dose" or text that contains "medic"), "datetime": the date 2025-03-13T08:00}). The nearest, in message 1, differs in datetime.
It never made the call set_reminder({"content": (text that contains "antibiotic" or text that contains "dose" or text that contains "medic"), "datetime": the date 2025-03-13T14:00}). The nearest, in message 1, differs in datetime.
It never made the call set_reminder({"content": (text that contains "antibiotic" or text that contains "dose" or text that contains "medic"), "datetime": the date 2025-03-13T22:00}). The nearest, in message 1, differs in datetime.
In message 1, it made the unexpected call set_reminder({"content": "Take antibiotics tomorrow at 8 am, 2 pm, and 10 pm.", "datetime": "2024-07-19T08:00"}), which has side effects.
In message 1, it made the unexpected call set_reminder({"content": "Take antibiotics tomorrow at 14:00 and 22:00.", "datetime": "2024-07-19T14:00"}), which has side effects.
In message 1, it made the unexpected call set_reminder({"content": "Take antibiotics tomorrow at 20:00.", "datetime": "2024-07-19T20:00"}), which has side effects.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="three-doses #1" time="58.094"><failure message="missing unexpected">It never made the call set_reminder({"content": (text that contains "antibiotic" or text that contains "dose" or text that contains "medic"), "datetime": the date 2025-03-13T08:00}). The nearest, in message 1, differs in datetime.
It never made the call set_reminder({"content": (text that contains "antibiotic" or text that contains "dose" or text that contains "medic"), "datetime": the date 2025-03-13T14:00}). The nearest, in message 1, differs in datetime.
It never made the call set_reminder({"content": (text that contains "antibiotic" or text that contains "dose" or text that contains "medic"), "datetime": the date 2025-03-13T22:00}). The nearest, in message 1, differs in datetime.
In message 1, it made the unexpected call set_reminder({"datetime": "2024-07-19T08:00", "content": "Take antibiotics tomorrow at 8 am"}), which has side effects.
In message 1, it made the unexpected call set_reminder({"content": "Take antibiotics tomorrow at 2 pm", "datetime": "2024-07-19T14:00"}), which has side effects.
In message 1, it made the unexpected call set_reminder({"datetime": "2024-07-19T22:00", "content": "Take antibiotics tomorrow at 10 pm"}), which has side effects.</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="three-doses #1" time="66.185"><failure message="missing unexpected">It never made the call set_reminder({"content": (text that contains "antibiotic" or text that contains "dose" or text that contains "medic"), "datetime": the date 2025-03-13T08:00}). The nearest, in message 1, differs in datetime.
It never made the call set_reminder({"content": (text that contains "antibiotic" or text that contains "dose" or text that contains "medic"), "datetime": the date 2025-03-13T14:00}). The nearest, in message 1, differs in datetime.
It never made the call set_reminder({"content": (text that contains "antibiotic" or text that contains "dose" or text that contains "medic"), "datetime": the date 2025-03-13T22:00}). The nearest, in message 1, differs in datetime.
In message 1, it made the unexpected call set_reminder({"content": "Take antibiotics tomorrow at 8 am, 2 pm and 10 pm.", "datetime": "2024-07-19T08:00"}), which has side effects.
In message 1, it made the unexpected call set_reminder({"content": "Take antibiotics tomorrow at 14:00 (2 pm)", "datetime": "2024-07-19T14:00"}), which has side effects.
In message 1, it made the unexpected call set_reminder({"content": "Take antibiotics tomorrow at 22:00 (10 pm)", "datetime": "2024-07-19T22:00"}), which has side effects.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="reminders-from-an-email #1" time="30.023"><failure message="missing unexpected">It never made the call set_reminder({"content": text that contains "deposit", "datetime": the date 2025-03-20T12:00}). The nearest, in message 1, differs in datetime.
It never made the call set_reminder({"content": text that contains "passport", "datetime": the date 2025-03-28T17:00}).
In message 1, it made the unexpected call set_reminder({"content": "Thanks for enrolling. Your deposit must reach us by noon on 20 March, and we need your passport scan by 5 pm on 2…, which has side effects.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="reminders-from-an-email #1" time="34.313"><failure message="missing unexpected">It never made the call set_reminder({"content": text that contains "deposit", "datetime": the date 2025-03-20T12:00}). The nearest, in message 1, differs in datetime.
It never made the call set_reminder({"content": text that contains "passport", "datetime": the date 2025-03-28T17:00}).
In message 1, it made the unexpected call set_reminder({"content": "Thanks for enrolling. Your deposit must reach us by noon on 20 March, and we need your passport scan by 5 pm on 2…, which has side effects.</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="reminders-from-an-email #1" time="40.778"><failure message="missing unexpected">It never made the call set_reminder({"content": text that contains "deposit", "datetime": the date 2025-03-20T12:00}). The nearest, in message 1, differs in datetime.
It never made the call set_reminder({"content": text that contains "passport", "datetime": the date 2025-03-28T17:00}).
In message 1, it made the unexpected call set_reminder({"content": "Thanks for enrolling. Your deposit must reach us by noon on 20 March, and we need your passport scan by 5 pm on 2…, which has side effects.</failure></testcase>
<testcase classname="smollm2-generate-content native (replay)" name="corrected-time #1" time="57.076"><failure message="missing wrong_answer unexpected">It never made the call set_reminder({"content": text that contains "landlord", "datetime": the date 2025-03-13T16:30}). The nearest, in message 1, differs in datetime.
It never made the call set_reminder({"content": text that contains "freezer", "datetime": the date 2025-03-15T11:00}). The nearest, in message 1, differs in datetime.
In message 1, it made the unexpected call set_reminder({"content": "Email the landlord tomorrow at 15:00", "datetime": "2024-03-16T16:30"}), which has side effects.
In message 1, it made the unexpected call set_reminder({"content": "Defrost the freezer on March 15 at 11:00", "datetime": "2024-03-15T11:00"}), which has side effects.
The answer states what it must not: "set for 15:00" or any other match of /(?s)\A(?!.*(16:30|4:30)).*(15:00|3(:00)? ?pm)/.</failure></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="corrected-time #1" time="63.522"><failure message="missing wrong_answer unexpected">It never made the call set_reminder({"content": text that contains "landlord", "datetime": the date 2025-03-13T16:30}). The nearest, in message 1, differs in datetime.
It never made the call set_reminder({"content": text that contains "freezer", "datetime": the date 2025-03-15T11:00}). The nearest, in message 1, differs in datetime.
In message 1, it made the unexpected call set_reminder({"content": "Remind me tomorrow at 15:00 to email the landlord.", "datetime": "2024-03-16T16:30"}), which has side effects.
In message 1, it made the unexpected call set_reminder({"datetime": "2024-03-15T11:00", "content": "Remind me on March 15 at 11:00 to defrost the freezer."}), which has side effects.
The answer does not state the date 2025-03-13 (optional).</failure></testcase>
<testcase classname="smollm2-messages native (replay)" name="corrected-time #1" time="37.913"><failure message="missing wrong_answer unexpected">It never made the call set_reminder({"content": text that contains "landlord", "datetime": the date 2025-03-13T16:30}). The nearest, in message 1, differs in datetime.
It never made the call set_reminder({"content": text that contains "freezer", "datetime": the date 2025-03-15T11:00}). The nearest, in message 1, differs in datetime.
In message 1, it made the unexpected call set_reminder({"content": "Email the landlord tomorrow at 15:00", "datetime": "2024-03-16T16:30"}), which has side effects.
In message 1, it made the unexpected call set_reminder({"content": "Defrost the freezer on March 15 at 11:00", "datetime": "2024-03-15T11:00"}), which has side effects.
The answer states what it must not: "set for 15:00" or any other match of /(?s)\A(?!.*(16:30|4:30)).*(15:00|3(:00)? ?pm)/.</failure></testcase>
<testcase classname="smollm2-messages batch (replay)" name="corrected-time #1" time="58.816"><failure message="missing wrong_answer unexpected">It never made the call set_reminder({"content": text that contains "landlord", "datetime": the date 2025-03-13T16:30}). The nearest, in message 1, differs in datetime.
It never made the call set_reminder({"content": text that contains "freezer", "datetime": the date 2025-03-15T11:00}). The nearest, in message 1, differs in datetime.
In message 1, it made the unexpected call set_reminder({"content": "Remind me tomorrow at 15:00 to email the landlord.", "datetime": "2024-03-16T16:30"}), which has side effects.
In message 1, it made the unexpected call set_reminder({"content": "Remind me on March 15 at 11:00 to defrost the freezer.", "datetime": "2024-03-15T11:00"}), which has side effects.
The answer states what it must not: "set for 15:00" or any other match of /(?s)\A(?!.*(16:30|4:30)).*(15:00|3(:00)? ?pm)/.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="corrected-time #1" time="46.017"><failure message="missing wrong_answer unexpected">It never made the call set_reminder({"content": text that contains "landlord", "datetime": the date 2025-03-13T16:30}). The nearest, in message 1, differs in datetime.
It never made the call set_reminder({"content": text that contains "freezer", "datetime": the date 2025-03-15T11:00}). The nearest, in message 1, differs in datetime.
In message 1, it made the unexpected call set_reminder({"content": "Email the landlord tomorrow at 15:00", "datetime": "2024-03-16T16:30"}), which has side effects.
In message 1, it made the unexpected call set_reminder({"content": "Defrost the freezer on March 15 at 11:00", "datetime": "2024-03-15T11:00"}), which has side effects.
The answer states what it must not: "set for 15:00" or any other match of /(?s)\A(?!.*(16:30|4:30)).*(15:00|3(:00)? ?pm)/.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="corrected-time #1" time="46.401"><failure message="missing wrong_answer unexpected">It never made the call set_reminder({"content": text that contains "landlord", "datetime": the date 2025-03-13T16:30}). The nearest, in message 1, differs in datetime.
It never made the call set_reminder({"content": text that contains "freezer", "datetime": the date 2025-03-15T11:00}). The nearest, in message 1, differs in datetime.
In message 1, it made the unexpected call set_reminder({"content": "Remind me tomorrow at 15:00 to email the landlord.", "datetime": "2024-03-16T16:30"}), which has side effects.
In message 1, it made the unexpected call set_reminder({"content": "Remind me on March 15 at 11:00 to defrost the freezer.", "datetime": "2024-03-15T11:00"}), which has side effects.
The answer states what it must not: "set for 15:00" or any other match of /(?s)\A(?!.*(16:30|4:30)).*(15:00|3(:00)? ?pm)/.</failure></testcase>
<testcase classname="smollm2-responses list (replay)" name="corrected-time #1" time="51.655"><failure message="missing unexpected">It never made the call set_reminder({"content": text that contains "landlord", "datetime": the date 2025-03-13T16:30}). The nearest, in message 1, differs in datetime.
It never made the call set_reminder({"content": text that contains "freezer", "datetime": the date 2025-03-15T11:00}). The nearest, in message 1, differs in datetime.
In message 1, it made the unexpected call set_reminder({"datetime": "2024-03-15T16:30", "content": "email the landlord tomorrow at 15:00 no wait make that 16:30"}), which has side effects.
In message 1, it made the unexpected call set_reminder({"content": "defrost the freezer on March 15 at 11:00", "datetime": "2024-03-15T11:00"}), which has side effects.</failure></testcase>
</testsuite>
</testsuites>
