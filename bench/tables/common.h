// What the baseline programs share: a stamped mex, and the histogram by which their tables are compared.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <vector>

static int seen[1 << 16], stamp;
static long long histogram[1 << 16];

static int mex() {
    int value = 0;
    while (seen[value] == stamp) value++;
    histogram[value]++;
    return value;
}

static void print_histogram() {
    int last = (1 << 16) - 1;
    while (histogram[last] == 0) last--;
    for (int value = 0; value <= last; value++) std::printf("%lld\n", histogram[value]);
}
