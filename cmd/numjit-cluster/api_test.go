package main

import (
	"testing"

	"github.com/numjit/numjit/internal/testing/apilist"
)

func TestCommandsAndFlagsAreListed(t *testing.T) {
	apilist.Check(t, "../../api/cluster.txt", apilist.Commands(newRootCommand()), nil)
}
