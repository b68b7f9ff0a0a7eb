#include "common.h"
const int N = 50000000;
int sg[N + 1];

int main() {
    for (int n = 0; n <= N; n++) {
        stamp++;
        if (n >= 1) seen[sg[n - 1]] = seen[sg[n / 2]] = seen[sg[n / 3]] = stamp;
        if (n - 1 - n % 7 >= 0) seen[sg[n - 1 - n % 7]] = stamp;
        sg[n] = mex();
    }
    print_histogram();
}
