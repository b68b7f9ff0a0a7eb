#include "common.h"
const int N = 800;
int sg[N + 1][N + 1];

int main() {
    for (int w = 0; w <= N; w++)
        for (int h = 0; h <= N; h++) {
            stamp++;
            for (int i = 0; i <= w - 1; i++) seen[sg[i][h] ^ sg[w - i - 1][h]] = stamp;
            for (int i = 0; i <= h - 2; i++) seen[sg[w][i] ^ sg[w][h - i - 2]] = stamp;
            sg[w][h] = mex();
        }
    print_histogram();
}
