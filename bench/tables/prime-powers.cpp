#include "common.h"
const int N = 200000;
int sg[N + 1];
bool composite[N + 1];

int main() {
    std::vector<int> takes{1};
    for (int p = 2; p <= N; p++) {
        if (composite[p]) continue;
        for (int multiple = 2 * p; multiple <= N; multiple += p) composite[multiple] = true;
        for (long long power = p; power <= N; power *= p) takes.push_back(power);
    }
    std::sort(takes.begin(), takes.end());
    for (int n = 0; n <= N; n++) {
        stamp++;
        for (int take : takes) {
            if (take > n) break;
            seen[sg[n - take]] = stamp;
        }
        sg[n] = mex();
    }
    print_histogram();
}
