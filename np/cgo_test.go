package np_test

import (
	"os/exec"
	"strings"
	"testing"
)

func TestDataOfASmallArrayCanGoToC(t *testing.T) {
	if enabled, _ := exec.Command("go", "env", "CGO_ENABLED").Output(); testing.Short() || strings.TrimSpace(string(enabled)) != "1" {
		t.Skip("needs cgo, and a moment to link")
	}
	if out, err := exec.Command("go", "run", "./testdata/cgo").CombinedOutput(); err != nil || string(out) != "1 1 1 1 1 1 \n" {
		t.Errorf("%v: %s", err, out)
	}
}
