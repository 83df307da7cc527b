package core

import (
	"math"
	"testing"
	"testing/fstest"
)

func TestCgroupMemory(t *testing.T) {
	const groups, mounts = "proc/self/cgroup", "proc/self/mountinfo"
	for name, c := range map[string]struct {
		files map[string]string
		want  int
	}{
		"no groups":          {nil, math.MaxInt},
		"v2 in a container":  {map[string]string{groups: "0::/\n", "sys/fs/cgroup/memory.max": "512\n"}, 512},
		"v2 without a limit": {map[string]string{groups: "0::/a\n", "sys/fs/cgroup/a/memory.max": "max\n"}, math.MaxInt},
		"v2 nested": {map[string]string{
			groups: "0::/pod/app:1/job\n", "sys/fs/cgroup/pod/memory.max": "300\n", "sys/fs/cgroup/pod/app:1/memory.max": "400\n",
			"sys/fs/cgroup/pod/app:1/job/memory.max": "max\n", "sys/fs/cgroup/other/memory.max": "1\n",
		}, 300},
		"v1 on a host": {map[string]string{
			groups: "5:cpu:/x\n4:memory:/a/b\n0::/\n", "sys/fs/cgroup/memory/a/b/memory.limit_in_bytes": "200\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "9223372036854771712\n", "sys/fs/cgroup/memory/x/memory.limit_in_bytes": "1\n",
		}, 200},
		"v1 nested in a container": {map[string]string{
			groups: "4:cpu,memory:/docker/id/job\n", mounts: `40 36 0:36 /docker/id /my\040groups rw shared:1 - cgroup cgroup rw,cpu,memory` + "\n",
			"my groups/memory.limit_in_bytes": "700\n", "my groups/job/memory.limit_in_bytes": "600\n",
		}, 600},
	} {
		system := fstest.MapFS{}
		for path, text := range c.files {
			system[path] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := cgroupMemory(system); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
