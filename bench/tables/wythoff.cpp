#include "common.h"
const int N = 1000;
int sg[N + 1][N + 1];

int main() {
    for (int a = 0; a <= N; a++)
        for (int b = 0; b <= N; b++) {
            stamp++;
            for (int k = 1; k <= a; k++) seen[sg[a - k][b]] = stamp;
            for (int k = 1; k <= b; k++) seen[sg[a][b - k]] = stamp;
            for (int k = 1; k <= std::min(a, b); k++) seen[sg[a - k][b - k]] = stamp;
            sg[a][b] = mex();
        }
    print_histogram();
}
