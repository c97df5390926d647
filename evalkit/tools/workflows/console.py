"""An operator's console for a handful of services."""

from dataclasses import dataclass
from typing import Literal

from evalkit.tools.errors import ToolFailed
from evalkit.tools.workflows.making import Page, changes, found, in_turn, new_id, number, one_of, page_of

# Each with its team, its number of hosts and the services that it depends on.
_SERVICES: dict[str, tuple[str, int, list[str]]] = {
    "storefront": ("web", 5, ["checkout", "search"]),
    "checkout": ("money", 4, ["payments", "inventory"]),
    "search": ("web", 6, ["indexer"]),
    "payments": ("money", 4, ["ledger"]),
    "inventory": ("data", 3, []),
    "indexer": ("data", 5, []),
    "ledger": ("money", 3, []),
    "mailer": ("web", 4, []),
}
_ERRORS = ("out of memory", "upstream timeout", "upstream timeout", "disk write failed", "")


@dataclass
class Service:
    """A program that runs on hosts."""

    service: str
    team_id: str
    depends_on: list[str]
    deployment_id: str
    certificate_id: str


@dataclass
class Host:
    """One machine."""

    host_id: str
    service: str
    zone: Literal["a", "b", "c"]
    kernel: str
    disk_percent: int
    volume_id: str
    drained: bool = False


@dataclass
class Health:
    """Whether a host is well."""

    host_id: str
    healthy: bool


@dataclass
class Deployment:
    """One release of a service."""

    deployment_id: str
    error_percent: float
    previous_id: str | None


@dataclass
class Certificate:
    """One that will expire."""

    certificate_id: str
    days_left: int


@dataclass
class Team:
    """The owners of services."""

    name: str
    rota_id: str


@dataclass
class OnCall:
    """Who answers for a team."""

    primary: str
    backup: str


@dataclass
class Alert:
    """A warning about a host."""

    alert_id: str
    host_id: str
    kind: Literal["disk", "latency", "memory"]
    severity: Literal["critical", "warning"]
    hours_old: int
    acknowledged: bool = False


@dataclass
class Snapshot:
    """A saved copy of a disk."""

    snapshot_id: str
    days_old: int
    gigabytes: int
    protected: bool
    corrupt: bool


class Console:
    """The operations world, whose methods are its tools."""

    def __init__(self) -> None:
        self.services: dict[str, Service] = {}
        self.hosts: dict[str, Host] = {}
        self.deployments: dict[str, Deployment] = {}
        self.certificates: dict[str, Certificate] = {}
        self.snapshots: dict[str, dict[str, Snapshot]] = {}
        for n, name in enumerate(_SERVICES):
            self._add_service(name, n)
        self.teams = {new_id("TEAM", team): Team(team, new_id("ROTA", team)) for team in ("web", "money", "data")}
        self.healthy = {name: n % 3 != 1 for n, name in enumerate(self.hosts)}
        self.alerts: dict[str, Alert] = {}
        for n in range(12):
            alert = Alert(new_id("ALR", n), in_turn(list(self.hosts), 8 * n + 1), "disk", "warning", 1 + n * 17 % 70)
            alert.kind = in_turn(("disk", "latency", "memory"), n)
            alert.severity = "critical" if n % 4 == 1 else "warning"
            self.alerts[alert.alert_id] = alert
        self.restarts: dict[str, int] = {}
        self.paged: dict[str, int] = {}
        self.restored: dict[str, str] = {}

    def _add_service(self, name: str, n: int) -> None:
        team, hosts, depends_on = _SERVICES[name]
        chain = [new_id("DEP", name, each) for each in range(4)]
        bad_releases = (0, 2, 1, 0, 1, 0, 3, 0)[n]
        for age, deployment_id in enumerate(chain):
            errors = number(60, 140, deployment_id) if age < bad_releases else number(1, 9, deployment_id)
            self.deployments[deployment_id] = Deployment(deployment_id, errors / 10, next(iter(chain[age + 1 :]), None))
        certificate = Certificate(new_id("CRT", name), (6, 80, 21, 140, 12, 45, 27, 200)[n])
        self.certificates[certificate.certificate_id] = certificate
        self.services[name] = Service(name, new_id("TEAM", team), depends_on, chain[0], certificate.certificate_id)
        for each in range(hosts):
            host_id, kernel = new_id("HST", name, each), in_turn(("6.8", "6.1", "6.1", "6.8", "6.8"), n + each)
            host = Host(host_id, name, "a", kernel, 35 + (n * 7 + each * 29) % 64, new_id("VOL", host_id))
            host.zone = in_turn(("a", "b", "c"), n + each)
            self.hosts[host_id] = host
            snapshots = (
                Snapshot(
                    new_id("SNP", host_id, k),
                    age + number(0, 5, host_id, k),
                    number(8, 95, host_id, k, "GB"),
                    k == 3,
                    False,
                )
                for k, age in enumerate((1, 9, 40, 70)[: 2 + (n + each) % 3])
            )
            self.snapshots[host.volume_id] = {snapshot.snapshot_id: snapshot for snapshot in snapshots}
            self.snapshots[host.volume_id][new_id("SNP", host_id, 0)].corrupt = each % 2 == 0

    def list_services(self) -> list[str]:
        """List the names of all services."""
        return list(self.services)

    def get_service(self, service: str) -> Service:
        """Get one service, with the services that it depends on directly."""
        return found(self.services, service)

    def list_hosts(self, service: str) -> list[str]:
        """List the ids of a service's hosts."""
        found(self.services, service)
        return [name for name, host in self.hosts.items() if host.service == service]

    def get_host(self, host_id: str) -> Host:
        """Get one host."""
        return found(self.hosts, host_id)

    def check_health(self, host_id: str) -> Health:
        """Run one host's health check."""
        return Health(host_id, found(self.healthy, host_id))

    def read_log(self, host_id: str) -> list[str]:
        """Get the last hour of one host's log."""
        error = in_turn(_ERRORS, list(self.hosts).index(self.get_host(host_id).host_id))
        lines = []
        for minute in range(0, 60, 2):
            path = one_of(("cart", "item", "home"), host_id, minute)
            request = f"INFO GET /{path} 200 {number(9, 400, host_id, minute)} ms"
            is_an_error = error and number(0, 7, host_id, minute, "error") == 0
            lines.append(f"09:{minute:02} {f'ERROR {error}' if is_an_error else request}")
        return lines

    def get_deployment(self, deployment_id: str) -> Deployment:
        """Get a deployment's error rate, and the deployment that came before it."""
        return found(self.deployments, deployment_id)

    def get_certificate(self, certificate_id: str) -> Certificate:
        """Get one certificate."""
        return found(self.certificates, certificate_id)

    def get_team(self, team_id: str) -> Team:
        """Get one team."""
        return found(self.teams, team_id)

    def get_on_call(self, rota_id: str) -> OnCall:
        """Get the engineers who are on call now in a rota."""
        found({team.rota_id: team for team in self.teams.values()}, rota_id)
        return OnCall(new_id("ENG", rota_id, 1), new_id("ENG", rota_id, 2))

    def list_alerts(self, cursor: str | None = None) -> Page:
        """List one page of the ids of the alerts that are firing."""
        return page_of(list(self.alerts), cursor)

    def get_alert(self, alert_id: str) -> Alert:
        """Get one alert."""
        return found(self.alerts, alert_id)

    def list_snapshots(self, volume_id: str) -> list[str]:
        """List the ids of a volume's snapshots, in no particular order."""
        return sorted(found(self.snapshots, volume_id))

    def _holding(self, snapshot_id: str) -> str:
        return found({name: volume for volume, own in self.snapshots.items() for name in own}, snapshot_id)

    def get_snapshot(self, snapshot_id: str) -> Snapshot:
        """Get one snapshot."""
        return self.snapshots[self._holding(snapshot_id)][snapshot_id]

    @changes
    def restart_host(self, host_id: str) -> Health:
        """Restart a host, and get its health once it is back."""
        position = list(self.hosts).index(self.get_host(host_id).host_id)
        self.restarts[host_id], self.healthy[host_id] = self.restarts.get(host_id, 0) + 1, position % 9 != 7
        return self.check_health(host_id)

    @changes
    def patch_host(self, host_id: str) -> Health:
        """Put kernel 6.8 on a host, which needs no drain and no restart, and get its health afterwards."""
        self.get_host(host_id).kernel = "6.8"
        self.healthy[host_id] = list(self.hosts).index(host_id) % 9 != 7
        return self.check_health(host_id)

    @changes
    def set_drained(self, host_id: str, drained: bool) -> str:
        """Take a host out of service, or put it back."""
        self.get_host(host_id).drained = drained
        return "drained" if drained else "in service"

    @changes
    def clean_disk(self, host_id: str) -> int:
        """Delete a host's temporary files, and get the percentage of its disk that is then in use."""
        host = self.get_host(host_id)
        host.disk_percent -= one_of((2, 30), host_id, "temporary")
        return host.disk_percent

    @changes
    def roll_back(self, service: str, deployment_id: str) -> str:
        """Put a service back on one of its earlier deployments."""
        found(dict.fromkeys(new_id("DEP", service, each) for each in range(4)), deployment_id)
        self.get_service(service).deployment_id = deployment_id
        return "rolled back"

    @changes
    def renew_certificate(self, certificate_id: str) -> str:
        """Renew a certificate for a year."""
        self.get_certificate(certificate_id).days_left = 365
        return "renewed"

    @changes
    def acknowledge_alert(self, alert_id: str) -> str:
        """Acknowledge an alert."""
        self.get_alert(alert_id).acknowledged = True
        return "acknowledged"

    @changes
    def page(self, engineer_id: str) -> str:
        """Page an engineer."""
        found(
            dict.fromkeys(new_id("ENG", team.rota_id, n) for team in self.teams.values() for n in (1, 2)), engineer_id
        )
        self.paged[engineer_id] = self.paged.get(engineer_id, 0) + 1
        return "answered"

    @changes
    def delete_snapshot(self, snapshot_id: str) -> str:
        """Delete a snapshot for good."""
        if self.get_snapshot(snapshot_id).protected:
            raise ToolFailed("The snapshot is protected.")
        del self.snapshots[self._holding(snapshot_id)][snapshot_id]
        return "deleted"

    @changes
    def restore_snapshot(self, snapshot_id: str) -> str:
        """Restore a snapshot onto the volume that it was taken from."""
        self.restored[self._holding(snapshot_id)] = snapshot_id
        return "restored"
