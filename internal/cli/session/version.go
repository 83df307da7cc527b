package session

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/numjit/numjit/internal/base/cpu"
)

// Version is what --version says: the release, the commit, the back end and the platform.
func Version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = new(debug.BuildInfo)
	}
	return fmt.Sprintf("%s, back end %s, %s %s/%s", describeBuild(info), cpu.Active, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// describeBuild finds the commit in the stamp of a checkout, or at the end of the version that go
// install makes up for one. Of a tag Go records no commit, but the checksum of its sources.
func describeBuild(info *debug.BuildInfo) string {
	const digits = 12
	release, commit, changes := cmp.Or(info.Main.Version, "(devel)"), "", ""
	if parts := strings.Split(release, "-"); len(parts) >= 3 && len(parts[len(parts)-1]) == digits {
		commit = parts[len(parts)-1]
	}
	for _, s := range info.Settings {
		if s.Key == "vcs.revision" {
			commit = s.Value[:min(len(s.Value), digits)]
		} else if s.Key == "vcs.modified" && s.Value == "true" {
			changes = " with changes"
		}
	}
	if commit == "" && info.Main.Sum != "" {
		return release + ", the commit of that tag, checksum " + info.Main.Sum
	}
	return strings.TrimSuffix(release, "+dirty") + ", commit " + cmp.Or(commit, "unknown") + changes
}
