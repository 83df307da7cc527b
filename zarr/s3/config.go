package s3

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/numjit/numjit/internal/format/zarr/remote"
)

// A Config says which server to ask, and as whom. The first of AccessKeyID, MachineRole and
// Profile that is set gives the keys. With none, requests are anonymous.
type Config struct {
	Endpoint string // such as "http://127.0.0.1:9000"; by default Amazon's
	Region   string // by default the server is asked

	AccessKeyID, SecretAccessKey, SessionToken string

	// MachineRole takes keys from the metadata service of an EC2 machine or an ECS container, or by
	// the token of an EKS pod. Nothing looks for those otherwise.
	MachineRole bool

	// Profile is a section of Amazon's shared credentials file. It is an error if that is
	// missing, unless it is "default".
	Profile string

	// Transport makes the requests. The default gives up on a connection that is silent for a minute.
	Transport http.RoundTripper
}

// FromEnv returns what the variables AWS_ENDPOINT_URL_S3 or AWS_ENDPOINT_URL, AWS_REGION or
// AWS_DEFAULT_REGION, AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_SESSION_TOKEN and AWS_PROFILE
// say. NUMJIT_S3_KEYS=machine sets MachineRole, and NUMJIT_S3_KEYS=none leaves out all keys.
func FromEnv() (Config, error) {
	c := Config{
		Endpoint: cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL")),
		Region:   cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")),
	}
	switch keys := os.Getenv("NUMJIT_S3_KEYS"); keys {
	case "":
		c.AccessKeyID, c.SecretAccessKey = os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY")
		c.SessionToken, c.Profile = os.Getenv("AWS_SESSION_TOKEN"), cmp.Or(os.Getenv("AWS_PROFILE"), defaultProfile)
	case "machine":
		c.MachineRole = true
	case "none":
	default:
		return Config{}, fmt.Errorf("NUMJIT_S3_KEYS must be machine or none, and is %q", keys)
	}
	return c, nil
}

const defaultProfile = "default"

func (c Config) client() (*minio.Core, error) {
	address := cmp.Or(c.Endpoint, "s3.amazonaws.com")
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	endpoint, err := url.Parse(address)
	if err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" || strings.Trim(endpoint.Path, "/") != "" {
		return nil, fmt.Errorf("the S3 endpoint must be an http or https URL without a path (%w)", fs.ErrInvalid)
	}
	keys, err := c.keys()
	if err != nil {
		return nil, err
	}
	options := &minio.Options{Creds: keys, Secure: endpoint.Scheme == "https", Region: c.Region, Transport: c.Transport, MaxRetries: remote.Patience.Tries}
	if c.Transport == nil {
		options.Transport = remote.Transport()
	}
	return minio.NewCore(endpoint.Host, options)
}

// keys returns nil for anonymous requests.
func (c Config) keys() (*credentials.Credentials, error) {
	switch {
	case (c.AccessKeyID == "") != (c.SecretAccessKey == ""):
		return nil, errors.New("an S3 access key and its secret go together, and only one is set")
	case c.AccessKeyID != "":
		return credentials.NewStaticV4(c.AccessKeyID, c.SecretAccessKey, c.SessionToken), nil
	case c.MachineRole:
		return credentials.NewIAM(""), nil
	case c.Profile == "":
		return nil, nil
	}
	keys := credentials.NewFileAWSCredentials("", c.Profile)
	if _, err := keys.GetWithContext(nil); err == nil {
		return keys, nil
	} else if c.Profile != defaultProfile {
		return nil, fmt.Errorf("the AWS profile %q gives no keys: %s", c.Profile, err.Error()) // a missing file is not a missing array
	}
	return nil, nil
}
