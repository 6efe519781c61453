/* The first line of the traffic that the preload layer records. docs/library.md has the format. */
#pragma once

#define RECORDED_MARK "topocast-traffic"

enum { RECORDED_FORMAT = 1 };
