#include "common.h"
const int LENGTH = 8, LARGEST = 17;
std::map<std::vector<int>, int> sg;

int lookup(std::vector<int> heaps) {
    std::sort(heaps.begin(), heaps.end());
    heaps.erase(heaps.begin(), std::upper_bound(heaps.begin(), heaps.end(), 0));
    return sg.find(heaps)->second;
}

// Shorter lists first, and lists of one length in order, so every option is known already.
void solve_all(std::vector<int>& heaps, int length) {
    if ((int)heaps.size() < length) {
        for (int heap = heaps.empty() ? 1 : heaps.back(); heap <= LARGEST; heap++) {
            heaps.push_back(heap);
            solve_all(heaps, length);
            heaps.pop_back();
        }
        return;
    }
    stamp++;
    for (int i = 0; i < length; i++) {
        for (int k = 1; k <= std::min(heaps[i], 3); k++) {
            heaps[i] -= k;
            seen[lookup(heaps)] = stamp;
            heaps[i] += k;
        }
        if (i + 1 < length) {
            heaps[i]--, heaps[i + 1]--;
            seen[lookup(heaps)] = stamp;
            heaps[i]++, heaps[i + 1]++;
        }
    }
    sg[heaps] = mex();
}

int main() {
    std::vector<int> heaps;
    for (int length = 0; length <= LENGTH; length++) solve_all(heaps, length);
    print_histogram();
}
