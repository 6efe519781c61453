#pragma once

/* The Makefile reads this line too. */
#define TOPOCAST_VERSION "0.1.0"
