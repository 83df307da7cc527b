package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/numjit/numjit/internal/cli/chart"
	"github.com/numjit/numjit/internal/cli/datafile"
)

// flagChoices are the values that a shell offers after a flag.
var flagChoices = map[string][]string{"jit": {"on", "off", "force"}, "promotion": {"weak", "value"}, "kind": chart.Kinds}

// addCompletions teaches cobra's completion command the flags' values and archives' keys.
func addCompletions(root *cobra.Command) {
	for _, cmd := range slices.Concat(root.Commands(), []*cobra.Command{root}) {
		for flag, choices := range flagChoices {
			// It fails only for a flag that the command lacks.
			_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
		}
		if !cmd.HasSubCommands() {
			cmd.ValidArgsFunction = completeFile
		}
	}
}

// completeFile completes FILE:KEY and NAME=FILE, and leaves plain paths to the shell.
func completeFile(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	name := ""
	if takesBindings := cmd.Name() == "eval" || cmd.Name() == "run"; takesBindings && len(args) > 0 {
		name = typed[:strings.Index(typed, "=")+1]
	}
	if name == "" && !strings.Contains(typed, ":") {
		return nil, cobra.ShellCompDirectiveDefault
	}
	specs := datafile.Complete(typed[len(name):])
	directive := cobra.ShellCompDirectiveNoFileComp
	for i, spec := range specs {
		specs[i] = name + spec
		if strings.HasSuffix(spec, "/") {
			directive |= cobra.ShellCompDirectiveNoSpace
		}
	}
	return specs, directive
}
