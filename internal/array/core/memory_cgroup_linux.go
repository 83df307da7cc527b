package core

import (
	"io/fs"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
)

// cgroupMemory returns the least memory limit of the process's control group and of those around
// it, in version 1 or 2. It follows Linux's cgroups(7) and proc_pid_mountinfo(5). system is the
// root of the file system.
func cgroupMemory(system fs.FS) int {
	limit := math.MaxInt
	for _, line := range linesOf(system, "proc/self/cgroup") {
		fields := strings.SplitN(line, ":", 3) // hierarchy, controllers, group
		if len(fields) < 3 {
			continue
		}
		h := hierarchy{"cgroup2", "/sys/fs/cgroup", "memory.max"}
		if slices.Contains(strings.Split(fields[1], ","), "memory") {
			h = hierarchy{"cgroup", "/sys/fs/cgroup/memory", "memory.limit_in_bytes"}
		} else if fields[1] != "" {
			continue
		}
		for mountPoint, root := range h.mounts(system) {
			group, _ := strings.CutPrefix(fields[2], strings.TrimSuffix(root, "/"))
			for group = path.Clean("/" + group); ; group = path.Dir(group) {
				for _, text := range linesOf(system, path.Join(".", mountPoint, group, h.limitFile)) {
					if n, err := strconv.Atoi(text); err == nil { // it may be "max"
						limit = min(limit, n)
					}
				}
				if group == "/" {
					break
				}
			}
		}
	}
	return limit
}

// A hierarchy is the tree of groups that has the memory controller, in one version.
type hierarchy struct{ fileSystem, usualMount, limitFile string }

// mounts returns where the hierarchy may be mounted, with the group that lies at the top there.
// In a container, that is often its own.
func (h hierarchy) mounts(system fs.FS) map[string]string {
	mounts := map[string]string{h.usualMount: "/"}
	unescape := strings.NewReplacer(`\040`, " ", `\134`, `\`).Replace
	for _, line := range linesOf(system, "proc/self/mountinfo") {
		mount, about, _ := strings.Cut(line, " - ")
		if fields := strings.Fields(mount); len(fields) > 4 && strings.HasPrefix(about, h.fileSystem+" ") && (h.fileSystem == "cgroup2" || strings.Contains(about, "memory")) {
			mounts[unescape(fields[4])] = unescape(fields[3])
		}
	}
	return mounts
}

func linesOf(system fs.FS, name string) []string {
	text, _ := fs.ReadFile(system, name) // a file that cannot be read says nothing
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}
