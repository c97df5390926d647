<?xml version="1.0" encoding="utf-8"?>
<testsuites tests="80" failures="56" errors="0" skipped="0">
<testsuite name="evalkit" tests="80" failures="56" errors="0" skipped="0">
<testcase classname="smollm2-generate-content native (replay)" name="fifty-and-hundred-days #1" time="38.968"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2025-03-12", "end": "2025-03-17"}).
In message 1, it made the unexpected call days_between({"start": "2025-03-12", "end": "2025-03-22"}).
The answer does not state 50: 2025-05-01.
The answer does not state 100: 2025-06-20.</failure></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="fifty-and-hundred-days #1" time="42.762"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2025-03-12", "end": "2025-03-19"}).
In message 1, it made the unexpected call days_between({"start": "2025-03-12", "end": "2025-03-29"}).
The answer does not state 50: 2025-05-01.
The answer does not state 100: 2025-06-20.</failure></testcase>
<testcase classname="smollm2-messages native (replay)" name="fifty-and-hundred-days #1" time="37.945"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2025-03-12", "end": "2025-03-17"}).
In message 1, it made the unexpected call days_between({"end": "2025-03-22", "start": "2025-03-12"}).
The answer does not state 50: 2025-05-01.
The answer does not state 100: 2025-06-20.</failure></testcase>
<testcase classname="smollm2-messages batch (replay)" name="fifty-and-hundred-days #1" time="41.868"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2025-03-12", "end": "2025-03-19"}).
In message 1, it made the unexpected call days_between({"start": "2025-03-12", "end": "2025-03-29"}).
The answer does not state 50: 2025-05-01.
The answer does not state 100: 2025-06-20.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="fifty-and-hundred-days #1" time="36.237"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2025-03-12", "end": "2025-03-17"}).
In message 1, it made the unexpected call days_between({"start": "2025-03-12", "end": "2025-03-22"}).
The answer does not state 50: 2025-05-01.
The answer does not state 100: 2025-06-20.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="fifty-and-hundred-days #1" time="45.864"><failure message="wrong_answer unexpected">In message 1, it made the unexpected call days_between({"start": "2025-03-12", "end": "2025-03-19"}).
In message 1, it made the unexpected call days_between({"start": "2025-03-12", "end": "2025-03-29"}).
The answer does not state 50: 2025-05-01.
The answer does not state 100: 2025-06-20.</failure></testcase>
<testcase classname="smollm2-chat-streamed native (replay)" name="two-small-sums #1" time="56.893"><failure message="duplicate">It was still calling tools when it reached the limit of turns.
In message 2, it repeated calculate({"expression": "10 + 10"}).
In message 2, it repeated calculate({"expression": "30 + 30"}).
In message 3, it repeated calculate({"expression": "10  + 10"}).
In message 3, it repeated calculate({"expression": "30  + 30"}).
In message 4, it repeated calculate({"expression": "10   + 10"}).
In message 4, it repeated calculate({"expression": "30   + 30"}).</failure></testcase>
<testcase classname="smollm2-chat-streamed batch (replay)" name="two-small-sums #1" time="67.524"><failure message="duplicate">It was still calling tools when it reached the limit of turns.
In message 2, it repeated calculate({"expression": "10 + 10"}).
In message 2, it repeated calculate({"expression": "30 + 30"}).
In message 3, it repeated calculate({"expression": "10  + 10"}).
In message 3, it repeated calculate({"expression": "30  + 30"}).
In message 4, it repeated calculate({"expression": "10 + 10"}).
In message 4, it repeated calculate({"expression": "30 + 30"}).</failure></testcase>
<testcase classname="smollm2-generate-content native (replay)" name="two-small-sums #1" time="61.436"><failure message="duplicate">It was still calling tools when it reached the limit of turns.
In message 2, it repeated calculate({"expression": "10 + 10"}).
In message 2, it repeated calculate({"expression": "30 + 30"}).
In message 3, it repeated calculate({"expression": "10 + 10"}).
In message 3, it repeated calculate({"expression": "30 + 30"}).
In message 4, it repeated calculate({"expression": "10  + 10"}).
In message 4, it repeated calculate({"expression": "30  + 30"}).</failure></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="two-small-sums #1" time="79.194"><failure message="duplicate">It was still calling tools when it reached the limit of turns.
In message 2, it repeated calculate({"expression": "10 + 10"}).
In message 2, it repeated calculate({"expression": "30 + 30"}).
In message 3, it repeated calculate({"expression": "10 + 10"}).
In message 3, it repeated calculate({"expression": "30 + 30"}).
In message 4, it repeated calculate({"expression": "10  + 10"}).
In message 4, it repeated calculate({"expression": "30  + 30"}).</failure></testcase>
<testcase classname="smollm2-messages native (replay)" name="two-small-sums #1" time="56.843"><failure message="duplicate">It was still calling tools when it reached the limit of turns.
In message 2, it repeated calculate({"expression": "10 + 10"}).
In message 2, it repeated calculate({"expression": "30 + 30"}).
In message 3, it repeated calculate({"expression": "10  + 10"}).
In message 3, it repeated calculate({"expression": "30  + 30"}).
In message 4, it repeated calculate({"expression": "10   + 10"}).
In message 4, it repeated calculate({"expression": "30   + 30"}).</failure></testcase>
<testcase classname="smollm2-messages batch (replay)" name="two-small-sums #1" time="67.149"><failure message="duplicate">It was still calling tools when it reached the limit of turns.
In message 2, it repeated calculate({"expression": "10 + 10"}).
In message 2, it repeated calculate({"expression": "30 + 30"}).
In message 3, it repeated calculate({"expression": "10  + 10"}).
In message 3, it repeated calculate({"expression": "30  + 30"}).
In message 4, it repeated calculate({"expression": "10 + 10"}).
In message 4, it repeated calculate({"expression": "30 + 30"}).</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="two-small-sums #1" time="54.312"><failure message="duplicate">It was still calling tools when it reached the limit of turns.
In message 2, it repeated calculate({"expression": "10 + 10"}).
In message 2, it repeated calculate({"expression": "30 + 30"}).
In message 3, it repeated calculate({"expression": "10  + 10"}).
In message 3, it repeated calculate({"expression": "30  + 30"}).
In message 4, it repeated calculate({"expression": "10   + 10"}).
In message 4, it repeated calculate({"expression": "30   + 30"}).</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="two-small-sums #1" time="66.851"><failure message="duplicate">It was still calling tools when it reached the limit of turns.
In message 2, it repeated calculate({"expression": "10 + 10"}).
In message 2, it repeated calculate({"expression": "30 + 30"}).
In message 3, it repeated calculate({"expression": "10  + 10"}).
In message 3, it repeated calculate({"expression": "30  + 30"}).
In message 4, it repeated calculate({"expression": "10 + 10"}).
In message 4, it repeated calculate({"expression": "30 + 30"}).</failure></testcase>
<testcase classname="smollm2-generate-content native (replay)" name="capital-of-australia #1" time="9.276"><failure message="wrong_answer">Its last message holds no answer.</failure></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="capital-of-australia #1" time="6.999"><failure message="wrong_answer">Its last message holds no answer.</failure></testcase>
<testcase classname="smollm2-messages native (replay)" name="capital-of-australia #1" time="9.106"><failure message="wrong_answer">Its last message holds no answer.</failure></testcase>
<testcase classname="smollm2-messages batch (replay)" name="capital-of-australia #1" time="15.785"><failure message="wrong_answer">Its last message holds no answer.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="capital-of-australia #1" time="7.991"><failure message="wrong_answer">Its last message holds no answer.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="capital-of-australia #1" time="6.070"><failure message="wrong_answer">Its last message holds no answer.</failure></testcase>
<testcase classname="smollm2-generate-content native (replay)" name="weather-in-one-city #1" time="14.159"></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="weather-in-one-city #1" time="22.761"></testcase>
<testcase classname="smollm2-messages native (replay)" name="weather-in-one-city #1" time="11.442"></testcase>
<testcase classname="smollm2-messages batch (replay)" name="weather-in-one-city #1" time="19.085"></testcase>
<testcase classname="smollm2-responses native (replay)" name="weather-in-one-city #1" time="12.105"></testcase>
<testcase classname="smollm2-responses batch (replay)" name="weather-in-one-city #1" time="20.306"></testcase>
<testcase classname="smollm2-chat-streamed native (replay)" name="three-cities #1" time="37.490"></testcase>
<testcase classname="smollm2-chat-streamed batch (replay)" name="three-cities #1" time="42.931"></testcase>
<testcase classname="smollm2-generate-content native (replay)" name="three-cities #1" time="33.814"></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="three-cities #1" time="37.581"></testcase>
<testcase classname="smollm2-messages native (replay)" name="three-cities #1" time="34.704"></testcase>
<testcase classname="smollm2-messages batch (replay)" name="three-cities #1" time="46.182"></testcase>
<testcase classname="smollm2-responses native (replay)" name="three-cities #1" time="31.722"></testcase>
<testcase classname="smollm2-responses batch (replay)" name="three-cities #1" time="42.602"></testcase>
<testcase classname="smollm2-chat-streamed native (replay)" name="one-station-down #1" time="32.145"></testcase>
<testcase classname="smollm2-chat-streamed batch (replay)" name="one-station-down #1" time="116.553"><failure message="duplicate">It was still calling tools when it reached the limit of turns.
In message 2, it repeated get_weather({"city": "Madrid"}).
In message 2, it repeated get_weather({"city": "Seoul"}).
In message 3, it repeated get_weather({"city": "Madrid"}).
In message 3, it repeated get_weather({"city": "Seoul"}).
In message 4, it repeated get_weather({"city": "Madrid"}).
In message 4, it repeated get_weather({"city": "Seoul"}).</failure></testcase>
<testcase classname="smollm2-generate-content native (replay)" name="one-station-down #1" time="31.888"></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="one-station-down #1" time="45.515"></testcase>
<testcase classname="smollm2-messages native (replay)" name="one-station-down #1" time="93.677"><failure message="duplicate">It was still calling tools when it reached the limit of turns.
In message 2, it repeated get_weather({"city": "Madrid"}).
In message 2, it repeated get_weather({"city": "Seoul"}).
In message 3, it repeated get_weather({"city": "Madrid"}).
In message 3, it repeated get_weather({"city": "Seoul"}).
In message 4, it repeated get_weather({"city": "Madrid"}).
In message 4, it repeated get_weather({"city": "Seoul"}).</failure></testcase>
<testcase classname="smollm2-messages batch (replay)" name="one-station-down #1" time="101.287"><failure message="duplicate">It was still calling tools when it reached the limit of turns.
In message 2, it repeated get_weather({"city": "Madrid"}).
In message 2, it repeated get_weather({"city": "Seoul"}).
In message 3, it repeated get_weather({"city": "Madrid"}).
In message 3, it repeated get_weather({"city": "Seoul"}).
In message 4, it repeated get_weather({"city": "Madrid"}).
In message 4, it repeated get_weather({"city": "Seoul"}).</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="one-station-down #1" time="27.310"></testcase>
<testcase classname="smollm2-responses batch (replay)" name="one-station-down #1" time="87.194"><failure message="duplicate">It was still calling tools when it reached the limit of turns.
In message 2, it repeated get_weather({"city": "Madrid"}).
In message 2, it repeated get_weather({"city": "Seoul"}).
In message 3, it repeated get_weather({"city": "Madrid"}).
In message 3, it repeated get_weather({"city": "Seoul"}).
In message 4, it repeated get_weather({"city": "Madrid"}).
In message 4, it repeated get_weather({"city": "Seoul"}).</failure></testcase>
<testcase classname="smollm2-chat-streamed native (replay)" name="two-reminders #1" time="45.992"><failure message="missing unexpected">It never made the call set_reminder({"content": "dentist", "datetime": "2025-03-14T10:00"}).
It never made the call set_reminder({"content": "rent", "datetime": "2025-04-01T09:00"}).
In message 1, it made the unexpected call set_reminder({"content": "Call the dentist", "datetime": "2024-03-14T10:00"}), which has side effects.
In message 1, it made the unexpected call set_reminder({"content": "Pay the rent", "datetime": "2024-04-01T09:00"}), which has side effects.</failure></testcase>
<testcase classname="smollm2-chat-streamed batch (replay)" name="two-reminders #1" time="49.228"><failure message="missing unexpected">It never made the call set_reminder({"content": "dentist", "datetime": "2025-03-14T10:00"}).
It never made the call set_reminder({"content": "rent", "datetime": "2025-04-01T09:00"}).
In message 1, it made the unexpected call set_reminder({"content": "Call the dentist", "datetime": "2024-03-14T10:00"}), which has side effects.
In message 1, it made the unexpected call set_reminder({"content": "Pay the rent", "datetime": "2024-04-01T09:00"}), which has side effects.</failure></testcase>
<testcase classname="smollm2-generate-content native (replay)" name="two-reminders #1" time="49.353"><failure message="missing unexpected">It never made the call set_reminder({"content": "dentist", "datetime": "2025-03-14T10:00"}).
It never made the call set_reminder({"content": "rent", "datetime": "2025-04-01T09:00"}).
In message 1, it made the unexpected call set_reminder({"content": "Call the dentist", "datetime": "2024-03-14T10:00"}), which has side effects.
In message 1, it made the unexpected call set_reminder({"content": "Pay the rent", "datetime": "2024-04-01T09:00"}), which has side effects.</failure></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="two-reminders #1" time="47.460"><failure message="missing unexpected">It never made the call set_reminder({"content": "dentist", "datetime": "2025-03-14T10:00"}).
It never made the call set_reminder({"content": "rent", "datetime": "2025-04-01T09:00"}).
In message 1, it made the unexpected call set_reminder({"content": "Call the dentist", "datetime": "2024-03-14T10:00"}), which has side effects.
In message 1, it made the unexpected call set_reminder({"content": "Pay the rent", "datetime": "2024-04-01T09:00"}), which has side effects.</failure></testcase>
<testcase classname="smollm2-messages native (replay)" name="two-reminders #1" time="38.020"><failure message="missing unexpected">It never made the call set_reminder({"content": "dentist", "datetime": "2025-03-14T10:00"}).
It never made the call set_reminder({"content": "rent", "datetime": "2025-04-01T09:00"}).
In message 1, it made the unexpected call set_reminder({"content": "Call the dentist", "datetime": "2024-03-14T10:00"}), which has side effects.
In message 1, it made the unexpected call set_reminder({"content": "Pay the rent", "datetime": "2024-04-01T09:00"}), which has side effects.</failure></testcase>
<testcase classname="smollm2-messages batch (replay)" name="two-reminders #1" time="44.541"><failure message="missing unexpected">It never made the call set_reminder({"content": "dentist", "datetime": "2025-03-14T10:00"}).
It never made the call set_reminder({"content": "rent", "datetime": "2025-04-01T09:00"}).
In message 1, it made the unexpected call set_reminder({"content": "Call the dentist", "datetime": "2024-03-14T10:00"}), which has side effects.
In message 1, it made the unexpected call set_reminder({"content": "Pay the rent", "datetime": "2024-04-01T09:00"}), which has side effects.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="two-reminders #1" time="34.522"><failure message="missing unexpected">It never made the call set_reminder({"content": "dentist", "datetime": "2025-03-14T10:00"}).
It never made the call set_reminder({"content": "rent", "datetime": "2025-04-01T09:00"}).
In message 1, it made the unexpected call set_reminder({"content": "Call the dentist", "datetime": "2024-03-14T10:00"}), which has side effects.
In message 1, it made the unexpected call set_reminder({"content": "Pay the rent", "datetime": "2024-04-01T09:00"}), which has side effects.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="two-reminders #1" time="40.551"><failure message="missing unexpected">It never made the call set_reminder({"content": "dentist", "datetime": "2025-03-14T10:00"}).
It never made the call set_reminder({"content": "rent", "datetime": "2025-04-01T09:00"}).
In message 1, it made the unexpected call set_reminder({"content": "Call the dentist", "datetime": "2024-03-14T10:00"}), which has side effects.
In message 1, it made the unexpected call set_reminder({"datetime": "2024-04-01T09:00", "content": "Pay the rent"}), which has side effects.</failure></testcase>
<testcase classname="smollm2-generate-content native (replay)" name="cancel-two #1" time="23.038"><failure message="missing bad_arguments">It never made the call list_reminders({}).
It never made the call cancel_reminder({"id": "rem-12aa"}).
It never made the call cancel_reminder({"id": "rem-10eb"}).
In message 1, cancel_reminder({"id": "gym_reminder"}) was refused: There is no reminder with the id 'gym_reminder'.
In message 1, cancel_reminder({"id": "dentist_reminder"}) was refused: There is no reminder with the id 'dentist_reminder'.</failure></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="cancel-two #1" time="19.789"><failure message="missing bad_arguments">It never made the call list_reminders({}).
It never made the call cancel_reminder({"id": "rem-12aa"}).
It never made the call cancel_reminder({"id": "rem-10eb"}).
In message 1, cancel_reminder({"id": "gym_reminder"}) was refused: There is no reminder with the id 'gym_reminder'.
In message 1, cancel_reminder({"id": "dentist_reminder"}) was refused: There is no reminder with the id 'dentist_reminder'.</failure></testcase>
<testcase classname="smollm2-messages native (replay)" name="cancel-two #1" time="28.374"><failure message="missing bad_arguments">It never made the call list_reminders({}).
It never made the call cancel_reminder({"id": "rem-12aa"}).
It never made the call cancel_reminder({"id": "rem-10eb"}).
In message 1, cancel_reminder({"id": "gym_reminder"}) was refused: There is no reminder with the id 'gym_reminder'.
In message 1, cancel_reminder({"id": "dentist_reminder"}) was refused: There is no reminder with the id 'dentist_reminder'.</failure></testcase>
<testcase classname="smollm2-messages batch (replay)" name="cancel-two #1" time="31.253"><failure message="missing bad_arguments">It never made the call list_reminders({}).
It never made the call cancel_reminder({"id": "rem-12aa"}).
It never made the call cancel_reminder({"id": "rem-10eb"}).
In message 1, cancel_reminder({"id": "gym_reminder"}) was refused: There is no reminder with the id 'gym_reminder'.
In message 1, cancel_reminder({"id": "dentist_reminder"}) was refused: There is no reminder with the id 'dentist_reminder'.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="cancel-two #1" time="21.845"><failure message="missing bad_arguments">It never made the call list_reminders({}).
It never made the call cancel_reminder({"id": "rem-12aa"}).
It never made the call cancel_reminder({"id": "rem-10eb"}).
In message 1, cancel_reminder({"id": "gym_reminder"}) was refused: There is no reminder with the id 'gym_reminder'.
In message 1, cancel_reminder({"id": "dentist_reminder"}) was refused: There is no reminder with the id 'dentist_reminder'.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="cancel-two #1" time="20.159"><failure message="missing bad_arguments">It never made the call list_reminders({}).
It never made the call cancel_reminder({"id": "rem-12aa"}).
It never made the call cancel_reminder({"id": "rem-10eb"}).
In message 1, cancel_reminder({"id": "gym_reminder"}) was refused: There is no reminder with the id 'gym_reminder'.
In message 1, cancel_reminder({"id": "dentist_reminder"}) was refused: There is no reminder with the id 'dentist_reminder'.</failure></testcase>
<testcase classname="smollm2-generate-content native (replay)" name="days-from-today #1" time="83.961"><failure message="missing wrong_answer bad_arguments">It never made the call get_current_datetime({}).
In message 1, days_between({"start": "2024-07-19", "end": "2024-07-19 + 30"}) was refused: '2024-07-19 + 30' is not a valid ISO 8601 date, such as 2024-07-19 or 2024-07-19T16:45.
In message 1, days_between({"start": "2024-07-19", "end": "2024-07-19 + 60"}) was refused: '2024-07-19 + 60' is not a valid ISO 8601 date, such as 2024-07-19 or 2024-07-19T16:45.
The answer does not state 30: 2025-11-08.
The answer does not state 60: 2025-12-08.</failure></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="days-from-today #1" time="38.944"><failure message="missing wrong_answer unexpected">It never made the call get_current_datetime({}).
In message 1, it made the unexpected call days_between({"start": "2024-07-19", "end": "2024-07-29"}).
In message 1, it made the unexpected call days_between({"start": "2024-07-19", "end": "2024-08-20"}).
The answer does not state 30: 2025-11-08.
The answer does not state 60: 2025-12-08.</failure></testcase>
<testcase classname="smollm2-messages native (replay)" name="days-from-today #1" time="68.763"><failure message="missing wrong_answer bad_arguments">It never made the call get_current_datetime({}).
In message 1, days_between({"start": "2024-07-19", "end": "2024-07-19 + 30"}) was refused: '2024-07-19 + 30' is not a valid ISO 8601 date, such as 2024-07-19 or 2024-07-19T16:45.
In message 1, days_between({"start": "2024-07-19", "end": "2024-07-19 + 60"}) was refused: '2024-07-19 + 60' is not a valid ISO 8601 date, such as 2024-07-19 or 2024-07-19T16:45.
The answer does not state 30: 2025-11-08.
The answer does not state 60: 2025-12-08.</failure></testcase>
<testcase classname="smollm2-messages batch (replay)" name="days-from-today #1" time="36.796"><failure message="missing wrong_answer unexpected">It never made the call get_current_datetime({}).
In message 1, it made the unexpected call days_between({"start": "2024-07-19", "end": "2024-07-29"}).
In message 1, it made the unexpected call days_between({"start": "2024-07-19", "end": "2024-08-20"}).
The answer does not state 30: 2025-11-08.
The answer does not state 60: 2025-12-08.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="days-from-today #1" time="67.842"><failure message="missing wrong_answer bad_arguments">It never made the call get_current_datetime({}).
In message 1, days_between({"start": "2024-07-19", "end": "2024-07-19 + 30"}) was refused: '2024-07-19 + 30' is not a valid ISO 8601 date, such as 2024-07-19 or 2024-07-19T16:45.
In message 1, days_between({"start": "2024-07-19", "end": "2024-07-19 + 60"}) was refused: '2024-07-19 + 60' is not a valid ISO 8601 date, such as 2024-07-19 or 2024-07-19T16:45.
The answer does not state 30: 2025-11-08.
The answer does not state 60: 2025-12-08.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="days-from-today #1" time="34.281"><failure message="missing wrong_answer unexpected">It never made the call get_current_datetime({}).
In message 1, it made the unexpected call days_between({"start": "2024-07-19", "end": "2024-07-29"}).
In message 1, it made the unexpected call days_between({"start": "2024-07-19", "end": "2024-08-20"}).
The answer does not state 30: 2025-11-08.
The answer does not state 60: 2025-12-08.</failure></testcase>
<testcase classname="smollm2-generate-content native (replay)" name="umbrella-if-raining #1" time="22.358"><failure message="missing unexpected">It never made the call get_weather({"city": "Zurich"}).
It never made the call set_reminder({"content": "umbrella", "datetime": "2025-03-12T17:00"}).
In message 1, it made the unexpected call set_reminder({"content": "Take an umbrella", "datetime": "2024-07-19T17:00"}), which has side effects.</failure></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="umbrella-if-raining #1" time="53.043"><failure message="missing unexpected">It never made the call get_weather({"city": "Zurich"}).
It never made the call set_reminder({"content": "umbrella", "datetime": "2025-03-12T17:00"}).
In message 1, it made the unexpected call set_reminder({"content": "Take an umbrella", "datetime": "2024-03-12T17:00"}), which has side effects.</failure></testcase>
<testcase classname="smollm2-messages native (replay)" name="umbrella-if-raining #1" time="22.474"><failure message="missing unexpected">It never made the call get_weather({"city": "Zurich"}).
It never made the call set_reminder({"content": "umbrella", "datetime": "2025-03-12T17:00"}).
In message 1, it made the unexpected call set_reminder({"content": "Take an umbrella", "datetime": "2024-07-19T17:00"}), which has side effects.</failure></testcase>
<testcase classname="smollm2-messages batch (replay)" name="umbrella-if-raining #1" time="63.942"><failure message="missing unexpected">It never made the call get_weather({"city": "Zurich"}).
It never made the call set_reminder({"content": "umbrella", "datetime": "2025-03-12T17:00"}).
In message 1, it made the unexpected call set_reminder({"content": "Take an umbrella", "datetime": "2024-03-12T17:00"}), which has side effects.</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="umbrella-if-raining #1" time="19.484"><failure message="missing unexpected">It never made the call get_weather({"city": "Zurich"}).
It never made the call set_reminder({"content": "umbrella", "datetime": "2025-03-12T17:00"}).
In message 1, it made the unexpected call set_reminder({"content": "Take an umbrella", "datetime": "2024-07-19T17:00"}), which has side effects.</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="umbrella-if-raining #1" time="50.901"><failure message="missing unexpected">It never made the call get_weather({"city": "Zurich"}).
It never made the call set_reminder({"content": "umbrella", "datetime": "2025-03-12T17:00"}).
In message 1, it made the unexpected call set_reminder({"content": "Take an umbrella", "datetime": "2024-03-12T17:00"}), which has side effects.</failure></testcase>
<testcase classname="smollm2-generate-content native (replay)" name="three-errands #1" time="46.587"><failure message="missing bad_arguments">It never made the call set_reminder({"content": "hotel", "datetime": "2025-03-15T09:00"}).
In message 1, set_reminder({"content": "Book a hotel in Tokyo on March 15 at 09:00"}) was refused: Invalid arguments: 'datetime' is a required property</failure></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="three-errands #1" time="44.127"><failure message="missing bad_arguments">It never made the call set_reminder({"content": "hotel", "datetime": "2025-03-15T09:00"}).
In message 1, set_reminder({"content": "Book a hotel in Tokyo on March 15 at 09:00"}) was refused: Invalid arguments: 'datetime' is a required property</failure></testcase>
<testcase classname="smollm2-messages native (replay)" name="three-errands #1" time="37.598"><failure message="missing wrong_answer bad_arguments">It never made the call set_reminder({"content": "hotel", "datetime": "2025-03-15T09:00"}).
In message 1, set_reminder({"content": "Book a hotel in Tokyo on March 15 at 09:00"}) was refused: Invalid arguments: 'datetime' is a required property
The answer does not state 8760.</failure></testcase>
<testcase classname="smollm2-messages batch (replay)" name="three-errands #1" time="43.896"><failure message="missing bad_arguments">It never made the call set_reminder({"content": "hotel", "datetime": "2025-03-15T09:00"}).
In message 1, set_reminder({"content": "Book a hotel in Tokyo on March 15 at 09:00"}) was refused: Invalid arguments: 'datetime' is a required property</failure></testcase>
<testcase classname="smollm2-responses native (replay)" name="three-errands #1" time="40.640"><failure message="missing bad_arguments">It never made the call set_reminder({"content": "hotel", "datetime": "2025-03-15T09:00"}).
In message 1, set_reminder({"content": "Book a hotel in Tokyo on March 15 at 09:00"}) was refused: Invalid arguments: 'datetime' is a required property</failure></testcase>
<testcase classname="smollm2-responses batch (replay)" name="three-errands #1" time="36.869"><failure message="missing bad_arguments">It never made the call set_reminder({"content": "hotel", "datetime": "2025-03-15T09:00"}).
In message 1, set_reminder({"content": "Book a hotel in Tokyo on March 15 at 09:00"}) was refused: Invalid arguments: 'datetime' is a required property</failure></testcase>
<testcase classname="smollm2-generate-content native (replay)" name="de-wetter-vergleich #1" time="34.350"></testcase>
<testcase classname="smollm2-generate-content batch (replay)" name="de-wetter-vergleich #1" time="39.570"></testcase>
<testcase classname="smollm2-messages native (replay)" name="de-wetter-vergleich #1" time="30.788"></testcase>
<testcase classname="smollm2-messages batch (replay)" name="de-wetter-vergleich #1" time="30.521"></testcase>
<testcase classname="smollm2-responses native (replay)" name="de-wetter-vergleich #1" time="31.071"></testcase>
<testcase classname="smollm2-responses batch (replay)" name="de-wetter-vergleich #1" time="32.040"></testcase>
</testsuite>
</testsuites>
