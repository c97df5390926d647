<?xml version="1.0" encoding="utf-8"?>
<testsuites tests="30" failures="0" errors="0" skipped="4">
<testsuite name="evalkit" tests="30" failures="0" errors="0" skipped="4">
<testcase classname="openai:one-at-a-time@sim native (simulated)" name="one-station-down #1" time="3.310"></testcase>
<testcase classname="openai:one-at-a-time@sim batch (simulated)" name="one-station-down #1" time="2.190"></testcase>
<testcase classname="openai:one-at-a-time@sim serial+batch-object+nudge (simulated)" name="one-station-down #1" time="2.140"></testcase>
<testcase classname="openai-chat:one-at-a-time@sim native (simulated)" name="one-station-down #1" time="3.310"></testcase>
<testcase classname="openai-chat:one-at-a-time@sim batch (simulated)" name="one-station-down #1" time="2.190"></testcase>
<testcase classname="openai-chat:one-at-a-time@sim serial+batch-object+nudge (simulated)" name="one-station-down #1" time="2.140"></testcase>
<testcase classname="anthropic:one-at-a-time@sim native (simulated)" name="one-station-down #1" time="3.310"></testcase>
<testcase classname="anthropic:one-at-a-time@sim batch (simulated)" name="one-station-down #1" time="2.190"></testcase>
<testcase classname="anthropic:one-at-a-time@sim serial+batch-object+nudge (simulated)" name="one-station-down #1" time="2.140"></testcase>
<testcase classname="gemini:one-at-a-time@sim native (simulated)" name="one-station-down #1" time="3.310"></testcase>
<testcase classname="gemini:one-at-a-time@sim batch (simulated)" name="one-station-down #1" time="2.190"></testcase>
<testcase classname="gemini:one-at-a-time@sim serial+batch-object+nudge (simulated)" name="one-station-down #1" time="0.000"><skipped message="skipped">Gemini has no switch to turn parallel calls off.</skipped></testcase>
<testcase classname="gemini-interactions:one-at-a-time@sim native (simulated)" name="one-station-down #1" time="3.310"></testcase>
<testcase classname="gemini-interactions:one-at-a-time@sim batch (simulated)" name="one-station-down #1" time="2.190"></testcase>
<testcase classname="gemini-interactions:one-at-a-time@sim serial+batch-object+nudge (simulated)" name="one-station-down #1" time="0.000"><skipped message="skipped">Gemini has no switch to turn parallel calls off.</skipped></testcase>
<testcase classname="openai:one-at-a-time@sim native (simulated)" name="cancel-two #1" time="1.540"></testcase>
<testcase classname="openai:one-at-a-time@sim batch (simulated)" name="cancel-two #1" time="1.450"></testcase>
<testcase classname="openai:one-at-a-time@sim serial+batch-object+nudge (simulated)" name="cancel-two #1" time="1.420"></testcase>
<testcase classname="openai-chat:one-at-a-time@sim native (simulated)" name="cancel-two #1" time="1.540"></testcase>
<testcase classname="openai-chat:one-at-a-time@sim batch (simulated)" name="cancel-two #1" time="1.450"></testcase>
<testcase classname="openai-chat:one-at-a-time@sim serial+batch-object+nudge (simulated)" name="cancel-two #1" time="1.420"></testcase>
<testcase classname="anthropic:one-at-a-time@sim native (simulated)" name="cancel-two #1" time="1.540"></testcase>
<testcase classname="anthropic:one-at-a-time@sim batch (simulated)" name="cancel-two #1" time="1.450"></testcase>
<testcase classname="anthropic:one-at-a-time@sim serial+batch-object+nudge (simulated)" name="cancel-two #1" time="1.420"></testcase>
<testcase classname="gemini:one-at-a-time@sim native (simulated)" name="cancel-two #1" time="1.540"></testcase>
<testcase classname="gemini:one-at-a-time@sim batch (simulated)" name="cancel-two #1" time="1.450"></testcase>
<testcase classname="gemini:one-at-a-time@sim serial+batch-object+nudge (simulated)" name="cancel-two #1" time="0.000"><skipped message="skipped">Gemini has no switch to turn parallel calls off.</skipped></testcase>
<testcase classname="gemini-interactions:one-at-a-time@sim native (simulated)" name="cancel-two #1" time="1.540"></testcase>
<testcase classname="gemini-interactions:one-at-a-time@sim batch (simulated)" name="cancel-two #1" time="1.450"></testcase>
<testcase classname="gemini-interactions:one-at-a-time@sim serial+batch-object+nudge (simulated)" name="cancel-two #1" time="0.000"><skipped message="skipped">Gemini has no switch to turn parallel calls off.</skipped></testcase>
</testsuite>
</testsuites>
