#include "bench/cluster/bystanders.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <netinet/in.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "bench/cluster/emulated.h"
#include "bench/cluster/linux.h"

/* The kernel doubles this. A stream then has about as much under way as a rank's pacing window. */
enum { SEND_BUFFER = 64 << 10 };

static int streams_of(const Edge *flow) {
    return (int)fmax(1, fmin(round(flow->weight), STREAM_LIMIT + 1));
}

bool bystanders_check(const EdgeVector *flows, Error *error) {
    int64_t streams = 0;
    for (const Edge *flow = flows->items; flow < flows->items + flows->count; flow++)
        streams += streams_of(flow);
    return streams <= STREAM_LIMIT ||
           FAIL_LIMIT(error, "--background: emulate sends at most %d streams", STREAM_LIMIT);
}

/* A socket stays in the namespace that it was made in. */
static int socket_on(const Wiring *wiring, int host, struct sockaddr_in *address, Error *error) {
    int namespace = wiring->namespace_of[host];
    *address = (struct sockaddr_in){.sin_family = AF_INET};
    inet_pton(AF_INET, emulated_address(namespace).text, &address->sin_addr);
    int made = namespace_join(EMULATED_FIRST_NAMESPACE + namespace, error)
                   ? socket(AF_INET, SOCK_STREAM, 0)
                   : -1;
    bool ok = made >= 0 && bind(made, (struct sockaddr *)address, sizeof *address) == 0 &&
              getsockname(made, (struct sockaddr *)address, &(socklen_t){sizeof *address}) == 0;
    return ok ? made : -1;
}

static bool connect_stream(const Wiring *wiring, const Edge *flow, struct pollfd ends[2],
                           Error *error) {
    struct sockaddr_in source, target;
    int listener = socket_on(wiring, flow->to, &target, error),
        sender = socket_on(wiring, flow->from, &source, error), receiver = -1;
    bool ok = listener >= 0 && sender >= 0 && listen(listener, 1) == 0 &&
              setsockopt(sender, SOL_SOCKET, SO_SNDBUF, &(int){SEND_BUFFER}, sizeof(int)) == 0 &&
              connect(sender, (struct sockaddr *)&target, sizeof target) == 0 &&
              (receiver = accept(listener, NULL, NULL)) >= 0 &&
              fcntl(sender, F_SETFL, O_NONBLOCK) == 0;
    ends[0] = (struct pollfd){sender, POLLOUT, 0};
    ends[1] = (struct pollfd){receiver, POLLIN, 0};
    return (ok && close(listener) == 0) ||
           FAIL_RUN(error, "cannot start the background: %s", strerror(errno));
}

static _Noreturn void pump(struct pollfd *ends, int count) {
    static char bytes[1 << 16];
    while (poll(ends, (nfds_t)count, -1) > 0)
        for (const struct pollfd *end = ends; end < ends + count; end++)
            if (end->revents &&
                (end->events == POLLIN ? read(end->fd, bytes, sizeof bytes)
                                       : write(end->fd, bytes, sizeof bytes)) <= 0 &&
                errno != EAGAIN)
                _exit(1);
    _exit(1);
}

bool bystanders_start(const Wiring *wiring, Error *error) {
    const EdgeVector *flows = &wiring->adversity->flows;
    if (flows->count == 0)
        return true;
    struct pollfd ends[2 * STREAM_LIMIT];
    int count = 0, home = open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC);
    bool ok = true;
    for (const Edge *flow = flows->items; flow < flows->items + flows->count; flow++)
        for (int stream = 0; ok && stream < streams_of(flow); stream++, count += 2)
            ok = connect_stream(wiring, flow, ends + count, error);
    pid_t child = ok ? fork() : -1;
    if (child == 0)
        pump(ends, count);
    while (count > 0)
        close(ends[--count].fd);
    ok = ok && (child > 0 || FAIL_RUN(error, "cannot start the background: %s", strerror(errno))) &&
         namespace_join(home, error);
    close(home);
    return ok;
}
