package apilist

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Commands returns the features of a command and of those within it: their names and their flags.
func Commands(cmd *cobra.Command) []string {
	features := []string{cmd.CommandPath()}
	cmd.InitDefaultVersionFlag()
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		flag := cmd.CommandPath() + " --" + f.Name
		features = append(features, flag+" "+f.Value.Type())
		if f.Shorthand != "" {
			features = append(features, flag+" is -"+f.Shorthand)
		}
	})
	for _, sub := range cmd.Commands() {
		features = append(features, Commands(sub)...)
	}
	return features
}
