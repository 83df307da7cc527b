package main

import (
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/numjit/numjit/internal/testing/apilist"
)

func TestCommandsAndFlagsAreListed(t *testing.T) {
	var features []string
	var describe func(cmd *cobra.Command)
	describe = func(cmd *cobra.Command) {
		features = append(features, cmd.CommandPath())
		cmd.InitDefaultVersionFlag()
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			flag := cmd.CommandPath() + " --" + f.Name
			features = append(features, flag+" "+f.Value.Type())
			if f.Shorthand != "" {
				features = append(features, flag+" is -"+f.Shorthand)
			}
		})
		for _, sub := range cmd.Commands() {
			describe(sub)
		}
	}
	describe(newRootCommand())
	apilist.Check(t, "../../api/command.txt", features, nil)
}
