#include "bench/cluster/simgrid.h"

#include <simgrid/kernel/routing/NetPoint.hpp>
#include <simgrid/kernel/routing/NetZoneImpl.hpp>
#include <simgrid/s4u.hpp>
#include <smpi/smpi.h>

#include <string>
#include <vector>

namespace routing = simgrid::kernel::routing;
namespace s4u = simgrid::s4u;

namespace {

/* What ranks on one host share: so much faster than a link that it never limits them. */
constexpr double INSIDE_FACTOR = 100;

/* Has a host for each that a rank is on, and a link for each direction, which makes it full duplex.
 */
class Zone : public routing::NetZoneImpl {
  public:
    explicit Zone(const SimgridPlatform &given)
        : NetZoneImpl("network"), platform(given), hosts(given.hosts) {
        for (int d = 0; d < platform.directions; d++)
            links.push_back(
                get_iface()->create_link("d" + std::to_string(d), platform.bandwidth[d])->seal());
        inside =
            get_iface()
                ->create_link("inside",
                              INSIDE_FACTOR * (platform.directions ? platform.bandwidth[0] : 1e9))
                ->set_sharing_policy(s4u::Link::SharingPolicy::FATPIPE)
                ->seal();
    }

    s4u::Host *host(int number) {
        if (hosts[number] == nullptr) {
            hosts[number] = get_iface()->create_host("h" + std::to_string(number), 1e9)->seal();
            numbers.push_back(number);
        }
        return hosts[number];
    }

  protected:
    void get_local_route(const routing::NetPoint *from, const routing::NetPoint *to,
                         routing::Route *route, double *latency) override {
        const int *directions = nullptr;
        const int hops =
            platform.route(platform.context, numbers[from->id()], numbers[to->id()], &directions);
        for (int hop = 0; hop < hops; hop++)
            route->link_list_.push_back(links[directions[hop]]->get_impl());
        if (hops == 0)
            route->link_list_.push_back(inside->get_impl());
        if (latency != nullptr)
            *latency += hops > 0 ? platform.latency : platform.latency / INSIDE_FACTOR;
    }

  private:
    const SimgridPlatform &platform;
    std::vector<s4u::Host *> hosts;
    std::vector<int> numbers; /* of the hosts, in the order that they were made */
    std::vector<s4u::Link *> links;
    s4u::Link *inside;
};

} // namespace

int simgrid_run_ranks(const SimgridPlatform *platform) {
    /* Plain max-min sharing, with none of the corrections that imitate TCP or a particular MPI. */
    std::vector<std::string> settings = {
        "topocast", "--log=root.thresh:error", "--cfg=network/model:CM02",
        "--cfg=network/crosstraffic:0", "--cfg=network/TCP-gamma:1e18",
        "--cfg=surf/precision:1e-12", "--cfg=smpi/simulate-computation:no",
        "--cfg=smpi/privatization:no", "--cfg=smpi/wtime:0", "--cfg=smpi/test:0",
        /* Its copies of real libraries' selectors begin with P^2 messages on each communicator. */
        "--cfg=smpi/bcast:binomial_tree", "--cfg=smpi/reduce:binomial",
        "--cfg=smpi/gather:ompi_binomial", "--cfg=smpi/allgather:bruck",
        "--cfg=smpi/barrier:ompi_tree", "--cfg=smpi/allreduce:redbcast",
        "--cfg=contexts/stack-size:2048"};
    std::vector<char *> words;
    for (std::string &setting : settings)
        words.push_back(setting.data());
    int count = static_cast<int>(words.size());
    words.push_back(nullptr);
    smpi_init_options();
    s4u::Engine engine(&count, words.data());
    auto *zone = new Zone(*platform); /* the engine owns it */
    for (int rank = 0; rank < platform->ranks; rank++)
        zone->host(platform->placement[rank]);
    zone->get_iface()->seal();

    int finished = 0;
    SMPI_init();
    SMPI_app_instance_register("topocast", nullptr, platform->ranks);
    for (int rank = 0; rank < platform->ranks; rank++) {
        s4u::ActorPtr actor =
            s4u::Actor::init(std::to_string(rank), zone->host(platform->placement[rank]));
        actor->set_property("instance_id", "topocast");
        actor->set_property("rank", std::to_string(rank));
        actor->start([platform, rank, &finished] {
            platform->run_rank(platform->context, rank);
            finished++;
        });
    }
    engine.run();
    SMPI_finalize();
    return finished;
}

void simgrid_sleep(double seconds) {
    s4u::this_actor::sleep_for(seconds);
}
