package main

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"go.temporal.io/api/proxy"
	"go.temporal.io/api/workflowservice/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

// A gate stands before Temporal as a hosted one's front does. It asks for TLS, and for an API
// key or else a client's certificate.
type gate struct{ address, cert, key string } // the last two are files, for both sides

// newGate starts one before a service. Where that is nil, every request that gets through is unimplemented.
func newGate(t *testing.T, service workflowservice.WorkflowServiceServer, apiKey string) gate {
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{DNSNames: []string{"temporal.test"}, NotAfter: time.Now().Add(time.Hour)}
	g := gate{cert: filepath.Join(t.TempDir(), "cert.pem"), key: filepath.Join(t.TempDir(), "key.pem")}
	must(0, os.WriteFile(g.cert, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, template, public, private))}), 0o600))
	must(0, os.WriteFile(g.key, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(private))}), 0o600))
	config := &tls.Config{Certificates: []tls.Certificate{must(tls.LoadX509KeyPair(g.cert, g.key))}, ClientCAs: x509.NewCertPool()}
	if config.ClientCAs.AddCert(config.Certificates[0].Leaf); apiKey == "" {
		config.ClientAuth = tls.RequireAndVerifyClientCert
	}
	server := grpc.NewServer(grpc.Creds(credentials.NewTLS(config)),
		grpc.UnaryInterceptor(func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
			if apiKey != "" && !slices.Contains(metadata.ValueFromIncomingContext(ctx, "authorization"), "Bearer "+apiKey) {
				return nil, status.Error(codes.PermissionDenied, "the key is wrong")
			}
			return handle(ctx, request)
		}))
	if service == nil {
		service = workflowservice.UnimplementedWorkflowServiceServer{}
	}
	workflowservice.RegisterWorkflowServiceServer(server, service)
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	go server.Serve(listener) //nolint:errcheck // it ends with Stop
	t.Cleanup(server.Stop)
	g.address = listener.Addr().String()
	return g
}

// forwardTo returns a service that passes each request on to a server.
func forwardTo(t *testing.T, address string) workflowservice.WorkflowServiceServer {
	conn := must(grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials())))
	t.Cleanup(func() { conn.Close() })
	return must(proxy.NewWorkflowServiceProxyServer(proxy.WorkflowServiceProxyOptions{Client: workflowservice.NewWorkflowServiceClient(conn)}))
}

func (g gate) flags(more ...string) []string {
	return append([]string{"--address", g.address, "--tls-ca", g.cert, "--tls-server-name", "temporal.test"}, more...)
}

func TestTLSAndAPIKeys(t *testing.T) {
	inFolder(t)
	must(0, os.WriteFile("key.txt", []byte("\ufeffsesame\r\n"), 0o600))
	keyed, mutual := newGate(t, nil, "sesame"), newGate(t, nil, "")
	try := func(text string, flags ...string) {
		t.Helper()
		expect(t, 1, text, append([]string{"eval", "u + 1", "u=u.zarr", "-o", "out.zarr"}, flags...)...)
	}
	const through = "StartWorkflowExecution not implemented"
	try(through, keyed.flags("--api-key-file", "key.txt")...)
	try("the key is wrong", keyed.flags()...)
	try(through, mutual.flags("--tls-cert", mutual.cert, "--tls-key", mutual.key)...)
	try("cannot connect to Temporal at "+mutual.address, mutual.flags()...)
	try("cannot connect to Temporal", "--address", keyed.address)
	try("certificate", keyed.flags("--tls-ca", mutual.cert)...)

	t.Setenv("TEMPORAL_ADDRESS", keyed.address)
	t.Setenv("TEMPORAL_API_KEY", "sesame")
	try("certificate") // a key is never sent in the clear unless that is asked for
	t.Setenv("TEMPORAL_TLS_SERVER_CA_CERT_PATH", keyed.cert)
	t.Setenv("TEMPORAL_TLS_SERVER_NAME", "temporal.test")
	try(through)
}
