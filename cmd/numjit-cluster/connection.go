package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
)

// A connection is the flags that say how to reach Temporal.
type connection struct {
	address, namespace, queue string
	secure                    bool
	ca, cert, key, serverName string
	apiKeyFile                string
}

// variables are what the temporal command reads in place of flags.
var variables = map[string]string{
	"address": "TEMPORAL_ADDRESS", "namespace": "TEMPORAL_NAMESPACE", "tls": "TEMPORAL_TLS",
	"tls-ca": "TEMPORAL_TLS_SERVER_CA_CERT_PATH", "tls-server-name": "TEMPORAL_TLS_SERVER_NAME",
	"tls-cert": "TEMPORAL_TLS_CLIENT_CERT_PATH", "tls-key": "TEMPORAL_TLS_CLIENT_KEY_PATH",
}

func (c *connection) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&c.address, "address", "127.0.0.1:7233", "the `HOST:PORT` of Temporal")
	flags.StringVar(&c.namespace, "namespace", "default", "the `NAME` of Temporal's namespace")
	flags.StringVar(&c.queue, "queue", "numjit", "the `NAME` of the task queue that joins jobs to workers")
	flags.BoolVar(&c.secure, "tls", false, "use TLS, as any --tls- flag or an API key implies")
	flags.StringVar(&c.ca, "tls-ca", "", "trust the authorities in the PEM `FILE`, and not the system's")
	flags.StringVar(&c.cert, "tls-cert", "", "the PEM `FILE` of the client's certificate")
	flags.StringVar(&c.key, "tls-key", "", "the PEM `FILE` of that certificate's key")
	flags.StringVar(&c.serverName, "tls-server-name", "", "the `NAME` in the server's certificate, if it is not the address's")
	flags.StringVar(&c.apiKeyFile, "api-key-file", "", "the `FILE` with an API key, which may also be in $TEMPORAL_API_KEY")
	for flag, variable := range variables {
		flags.Lookup(flag).Usage += " [$" + variable + "]"
	}
	cmd.PreRunE = func(*cobra.Command, []string) error {
		for flag, variable := range variables {
			if value := os.Getenv(variable); value != "" && !flags.Changed(flag) {
				if err := flags.Set(flag, value); err != nil {
					return fmt.Errorf("%s: %w", variable, err)
				}
			}
		}
		return nil
	}
}

// apiKey reads the file each time, so that a key can be replaced under a running worker.
func (c *connection) apiKey(context.Context) (string, error) {
	if c.apiKeyFile == "" {
		return strings.TrimSpace(os.Getenv("TEMPORAL_API_KEY")), nil
	}
	text, err := os.ReadFile(c.apiKeyFile)
	words := strings.Fields(strings.TrimPrefix(string(text), "\ufeff"))
	if err != nil {
		return "", err
	} else if len(words) != 1 {
		return "", fmt.Errorf("%s must hold one API key, and nothing else", c.apiKeyFile)
	}
	return words[0], nil
}

func (c *connection) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{ServerName: c.serverName}
	if c.ca != "" {
		text, err := os.ReadFile(c.ca)
		if config.RootCAs = x509.NewCertPool(); err != nil {
			return nil, err
		} else if !config.RootCAs.AppendCertsFromPEM(text) {
			return nil, fmt.Errorf("%s holds no certificate in PEM", c.ca)
		}
	}
	if c.cert == "" && c.key != "" {
		return nil, errors.New("--tls-key needs --tls-cert")
	} else if c.cert != "" {
		pair, err := tls.LoadX509KeyPair(c.cert, cmp.Or(c.key, c.cert)) // one file may hold both
		if err != nil {
			return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

func (c *connection) dial(cmd *cobra.Command, logs slog.Handler) (client.Client, error) {
	options := client.Options{HostPort: c.address, Namespace: c.namespace, Logger: log.NewStructuredLogger(slog.New(logs))}
	key, err := c.apiKey(cmd.Context())
	if err != nil {
		return nil, err
	} else if key != "" {
		options.Credentials = client.NewAPIKeyDynamicCredentials(c.apiKey)
	}
	configured := c.ca+c.cert+c.key+c.serverName != ""
	switch refused := cmd.Flags().Changed("tls") && !c.secure; {
	case refused && configured:
		return nil, errors.New("--tls=false goes with no other --tls- flag")
	case refused:
		options.ConnectionOptions.TLSDisabled = true
	case c.secure || configured || key != "":
		if options.ConnectionOptions.TLS, err = c.tlsConfig(); err != nil {
			return nil, err
		}
	}
	connected, err := client.DialContext(cmd.Context(), options)
	if err != nil {
		return nil, fmt.Errorf("cannot connect to Temporal at %s: %w", c.address, err)
	}
	return connected, nil
}
