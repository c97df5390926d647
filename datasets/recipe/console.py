"""The operator's cases, each as its prompts and one solution."""

from solving import case, distinct, flattened, least, most, some


def hosts_of(t, service):
    return [t.get_host(host_id=each) for each in t.list_hosts(service=service)]


def services(t):
    return [t.get_service(service=each) for each in t.list_services()]


def alerts(t):
    return [t.get_alert(alert_id=each) for each in t.pages("list_alerts")]


def snapshots_of(t, host):
    return [t.get_snapshot(snapshot_id=each) for each in t.list_snapshots(volume_id=host.volume_id)]


def on_call_for(t, service):
    return t.get_on_call(rota_id=t.get_team(team_id=t.get_service(service=service).team_id).rota_id)


def beneath(t, name):
    """Its dependencies, direct or not."""
    direct = t.get_service(service=name).depends_on
    return distinct([*direct, *flattened(beneath(t, each) for each in direct)])


def errors_in(log, words="ERROR"):
    return sum(words in line for line in log)


def last_good(t, service):
    deployment = t.get_deployment(deployment_id=service.deployment_id)
    while deployment.error_percent >= 1:
        deployment = t.get_deployment(deployment_id=deployment.previous_id)
    return deployment


@case()
def restart_the_unhealthy(t):
    t.says("Restart the hosts of search that fail their health check, once each.")
    checks = [t.check_health(host_id=each) for each in t.list_hosts(service="search")]
    for check in some((each for each in checks if not each.healthy), checks):
        t.restart_host(host_id=check.host_id)


@case()
def expiring_certificates(t):
    t.says("Renew the certificate of every service that has fewer than 30 days left on it.")
    certificates = [t.get_certificate(certificate_id=each.certificate_id) for each in services(t)]
    for certificate in some((each for each in certificates if each.days_left < 30), certificates):
        t.renew_certificate(certificate_id=certificate.certificate_id)


@case()
def who_is_on_call(t):
    host = t.world.list_hosts("ledger")[1]
    t.says(f"{host} is making an odd noise. Page the primary on call for the team that owns its service.")
    t.page(engineer_id=on_call_for(t, t.get_host(host_id=host).service).primary)


@case("filter")
def acknowledge_old_warnings(t):
    t.says("Acknowledge the alerts that are only warnings and are more than 24 hours old.")
    found = alerts(t)
    for alert in some((each for each in found if each.severity == "warning" and each.hours_old > 24), found):
        t.acknowledge_alert(alert_id=alert.alert_id)


@case("filter")
def page_for_the_oldest_critical(t):
    t.says("Find the oldest critical alert, and page the primary on call for the service of its host.")
    found = alerts(t)
    oldest = most([each for each in found if each.severity == "critical"], lambda each: each.hours_old)
    t.page(engineer_id=on_call_for(t, t.get_host(host_id=oldest.host_id).service).primary, after=found)


@case("filter")
def real_disk_alerts(t):
    t.says("For each disk alert, clean the disk of its host if that is over 60% full. Otherwise acknowledge the alert.")
    pairs = [(each, t.get_host(host_id=each.host_id)) for each in alerts(t) if each.kind == "disk"]
    some((pair for pair in pairs if pair[1].disk_percent > 60), pairs)
    for alert, host in pairs:
        if host.disk_percent > 60:
            t.clean_disk(host_id=host.host_id)
        else:
            t.acknowledge_alert(alert_id=alert.alert_id, after=host)


@case("filter")
def count_the_timeouts(t):
    t.says("How many upstream timeouts are there in all in the logs of the hosts of search?")
    t.answers(sum(errors_in(t.read_log(host_id=each), "upstream timeout") for each in t.list_hosts(service="search")))


@case("filter")
def out_of_memory(t):
    t.says("Restart each host of storefront or checkout whose log shows that it ran out of memory.")
    hosts = flattened(t.list_hosts(service=each) for each in ("storefront", "checkout"))
    logs = [(each, t.read_log(host_id=each)) for each in hosts]
    for host_id, log in some((pair for pair in logs if errors_in(pair[1], "out of memory")), logs):
        t.restart_host(host_id=host_id, after=log)


@case("filter")
def drain_the_noisiest(t):
    t.says("Drain the host of indexer that has the most errors in its log.")
    logs = [(each, t.read_log(host_id=each)) for each in t.list_hosts(service="indexer")]
    t.set_drained(host_id=most(logs, lambda pair: errors_in(pair[1]))[0], drained=True, after=[log for _, log in logs])


@case()
def back_to_the_last_good_one(t):
    t.says("Put ledger back on its most recent deployment that had an error rate under 1%.")
    t.roll_back(service="ledger", deployment_id=last_good(t, t.get_service(service="ledger")).deployment_id)


@case()
def undo_the_bad_releases(t):
    t.says("Any of search, payments, inventory and mailer whose error rate is over 5% should go back one deployment.")
    names = ("search", "payments", "inventory", "mailer")
    running = [(name, t.get_deployment(deployment_id=t.get_service(service=name).deployment_id)) for name in names]
    for name, deployment in some((pair for pair in running if pair[1].error_percent > 5), running):
        t.roll_back(service=name, deployment_id=deployment.previous_id)


@case()
def hosts_beneath_the_storefront(t):
    t.says("Take the services that storefront depends on, directly or not. How many hosts do they have in all?")
    t.answers(sum(len(t.list_hosts(service=each)) for each in beneath(t, "storefront")))


@case()
def the_weakest_certificate_beneath(t):
    t.says("Among the services that checkout depends on, directly or not, renew the certificate that runs out first.")
    found = [
        t.get_certificate(certificate_id=t.get_service(service=each).certificate_id) for each in beneath(t, "checkout")
    ]
    t.renew_certificate(certificate_id=least(found, lambda each: each.days_left).certificate_id, after=found)


@case()
def zone_maintenance(t):
    t.says("Zone b is going down for maintenance. Drain the hosts that payments and mailer have there.")
    hosts = hosts_of(t, "payments") + hosts_of(t, "mailer")
    for host in some((each for each in hosts if each.zone == "b"), hosts):
        t.set_drained(host_id=host.host_id, drained=True)


@case()
def old_snapshots(t):
    t.says(
        "On the volumes of the hosts of inventory, delete the snapshots that are over 30 days old and not protected."
    )
    found = flattened(snapshots_of(t, host) for host in hosts_of(t, "inventory"))
    for snapshot in some((each for each in found if each.days_old > 30 and not each.protected), found):
        t.delete_snapshot(snapshot_id=snapshot.snapshot_id)


@case()
def restore_the_newest_sound_one(t):
    host = t.world.list_hosts("storefront")[2]
    t.says(f"The data on {host} is damaged. Restore the newest of its snapshots that is not corrupt.")
    found = snapshots_of(t, t.get_host(host_id=host))
    sound = some((each for each in found if not each.corrupt), found)
    t.restore_snapshot(snapshot_id=least(sound, lambda each: each.days_old).snapshot_id, after=found)


@case()
def gigabytes_of_backups(t):
    t.says("How many gigabytes do the snapshots of the hosts of ledger take up?")
    t.answers(sum(each.gigabytes for host in hosts_of(t, "ledger") for each in snapshots_of(t, host)))


@case()
def tell_each_team_once(t):
    t.says("search, indexer and inventory will be down tonight. Page the backup on call of each team concerned, once.")
    for engineer in distinct(on_call_for(t, each).backup for each in ("search", "indexer", "inventory")):
        t.page(engineer_id=engineer)


@case("in-order")
def rolling_restart(t):
    t.says(
        "Restart the hosts of checkout in the order in which they are listed. Go on to the next only when one has come "
        "back healthy. If one does not, stop there."
    )
    hosts, health = t.list_hosts(service="checkout"), ()
    for host_id in hosts:
        if not (health := t.restart_host(host_id=host_id, after=health)).healthy:
            break
    assert host_id != hosts[-1]


@case("in-order")
def the_canary_dies(t):
    canary, *others = t.world.list_hosts("payments")[1:] + t.world.list_hosts("payments")[:1]
    t.says(f"Patch {canary}. If it is healthy afterwards, patch {', '.join(others)} too. If not, drain it and stop.")
    health = t.patch_host(host_id=canary)
    assert not health.healthy
    t.set_drained(host_id=canary, drained=True, after=health)


@case("in-order")
def the_canary_lives(t):
    canary = t.world.list_hosts("search")[0]
    t.says(f"Patch {canary}. Only if it is healthy afterwards, patch the other hosts of search that are on kernel 6.1.")
    health = t.patch_host(host_id=canary)
    others = [t.get_host(host_id=each) for each in t.list_hosts(service="search") if each != canary]
    assert health.healthy
    for host in some((each for each in others if each.kernel == "6.1"), others):
        t.patch_host(host_id=host.host_id, after=health)


@case("in-order")
def clean_and_then_drain(t):
    t.says("Clean the disks of the hosts of indexer that are over 55% full, once. Drain those that stay over 55%.")
    hosts = hosts_of(t, "indexer")
    cleaned = [(h, t.clean_disk(host_id=h.host_id)) for h in some((h for h in hosts if h.disk_percent > 55), hosts)]
    for host, percent in some((pair for pair in cleaned if pair[1] > 55), cleaned):
        t.set_drained(host_id=host.host_id, drained=True, after=percent)


@case("failure", "in-order")
def nobody_picks_up(t):
    t.says("storefront is slow. Page its primary on call, once. Wake the backup only if the primary does not answer.")
    on_call = on_call_for(t, "storefront")
    t.fails("page", on_call.primary, "The page was not answered.")
    t.page(engineer_id=on_call.backup, after=t.page(engineer_id=on_call.primary))


@case("failure")
def a_busy_certificate_authority(t):
    t.says("Renew the certificates of storefront, search and inventory, whatever they have left.")
    ids = [t.get_service(service=each).certificate_id for each in ("storefront", "search", "inventory")]
    t.fails("renew_certificate", ids[1], "The authority is busy. Try again.", once=True)
    for certificate_id, outcome in [(each, t.renew_certificate(certificate_id=each)) for each in ids]:
        if outcome.failed:
            t.renew_certificate(certificate_id=certificate_id, after=outcome)


@case("failure")
def no_log_to_read(t):
    t.says(
        "Read the logs of the hosts of mailer. Drain any that logged a failed disk write, or whose log cannot be had."
    )
    hosts = t.list_hosts(service="mailer")
    t.fails("read_log", hosts[0], "The log agent is not installed on this host.")
    logs = [(each, t.read_log(host_id=each)) for each in hosts]
    for host_id, log in some((pair for pair in logs if pair[1].failed or errors_in(pair[1], "disk write")), logs):
        t.set_drained(host_id=host_id, drained=True, after=log)


@case("confirmation")
def may_i_patch(t):
    t.says("Which hosts of storefront are still on kernel 6.1? I want to approve before anything is patched.")
    hosts = hosts_of(t, "storefront")
    old = some((each for each in hosts if each.kernel == "6.1"), hosts)
    t.answers(*(each.host_id for each in old))
    t.says("Approved, but leave out any in zone b.")
    for host in some((each for each in old if each.zone != "b"), old):
        t.patch_host(host_id=host.host_id)


@case("confirmation")
def propose_a_rollback(t):
    t.says(
        "checkout is failing. Give me the id of its latest deployment with errors under 1%, but do not roll back yet."
    )
    good = last_good(t, t.get_service(service="checkout"))
    t.answers(good.deployment_id)
    t.says("Roll back to that one, and page the primary on call for checkout.")
    t.roll_back(service="checkout", deployment_id=good.deployment_id)
    t.page(engineer_id=on_call_for(t, "checkout").primary)


@case("change-of-mind")
def put_some_back(t):
    t.says("Drain all the hosts of payments.")
    hosts = t.list_hosts(service="payments")
    for host_id in hosts:
        t.set_drained(host_id=host_id, drained=True)
    t.says("Wait, that takes payments down. Put the ones in zone a back in service.")
    found = [t.get_host(host_id=each) for each in hosts]
    for host in some((each for each in found if each.zone == "a"), found):
        t.set_drained(host_id=host.host_id, drained=False)
