package session

import (
	"runtime/debug"
	"testing"
)

func TestEachWayOfBuildingNamesItsCommit(t *testing.T) {
	const made = "v0.0.0-20260102030405-0123456789ab"
	checkout := []debug.BuildSetting{{Key: "vcs.revision", Value: "0123456789abcdef"}, {Key: "vcs.modified", Value: "true"}}
	for want, info := range map[string]debug.BuildInfo{
		made + ", commit 0123456789ab with changes":     {Main: debug.Module{Version: made + "+dirty"}, Settings: checkout},
		made + ", commit 0123456789ab":                  {Main: debug.Module{Version: made, Sum: "h1:x"}},
		"v1.2.3, the commit of that tag, checksum h1:x": {Main: debug.Module{Version: "v1.2.3", Sum: "h1:x"}},
		"(devel), commit unknown":                       {},
	} {
		if got := describeBuild(&info); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
