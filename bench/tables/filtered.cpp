#include "common.h"
const int N = 800;
int sg[N + 1][N + 1];

int main() {
    for (int a = 0; a <= N; a++)
        for (int b = 0; b <= N; b++) {
            stamp++;
            for (int k = 1; k <= a; k++)
                if ((k ^ b) % 3 != 0) seen[sg[a - k][b]] = stamp;
            for (int k = 1; k <= b; k++)
                if (a - k / 2 >= 0) seen[sg[a - k / 2][b - k]] = stamp;
            sg[a][b] = mex();
        }
    print_histogram();
}
