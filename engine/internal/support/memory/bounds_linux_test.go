package memory

import (
	"slices"
	"testing"
	"testing/fstest"
)

func TestBoundsOfMachinesAndContainers(t *testing.T) {
	for why, c := range map[string]struct {
		files map[string]string
		// want has the size and what is left of each bound.
		want [][2]int64
	}{
		"a machine with swap": {map[string]string{
			"proc/meminfo": "MemTotal: 8 kB\nMemFree: 1 kB\nMemAvailable:    3 kB\nSwapTotal: 2 kB\nSwapFree: 1 kB\n",
		}, [][2]int64{{10 << 10, 4 << 10}}},
		"a kernel that makes no estimate": {map[string]string{"proc/meminfo": "MemTotal: 8 kB\n"}, nil},
		"a service in a slice with a limit, and cached files": {map[string]string{
			"proc/self/cgroup":                         "0::/a.slice/b.scope\n",
			"sys/fs/cgroup/a.slice/b.scope/memory.max": "max\n",
			"sys/fs/cgroup/a.slice/memory.max":         "1000\n",
			"sys/fs/cgroup/a.slice/memory.current":     "900\n",
			"sys/fs/cgroup/a.slice/memory.stat":        "anon 300\nfile 600\nshmem 100\ninactive_file 400\nactive_file 100\n",
		}, [][2]int64{{1000, 600}}},
		"Docker with version 1, which mounts the group at the top": {map[string]string{
			"proc/self/cgroup":                           "5:cpu,cpuacct:/docker/1f\n4:memory:/docker/1f\n0::/\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "1000\n",
			"sys/fs/cgroup/memory/memory.usage_in_bytes": "500\n",
			"sys/fs/cgroup/memory/memory.stat":           "inactive_file 1\ntotal_inactive_file 200\n",
		}, [][2]int64{{1000, 700}}},
		"version 1 without a limit": {map[string]string{
			"proc/self/cgroup":                           "4:memory:/\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "9223372036854771712\n",
		}, nil},
	} {
		root := fstest.MapFS{}
		for name, text := range c.files {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		var got [][2]int64
		for _, b := range slices.Concat(machineBound(root), cgroupBounds(root)) {
			got = append(got, [2]int64{b.size, b.left})
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", why, got, c.want)
		}
	}
}
