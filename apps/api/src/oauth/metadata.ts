import { GRANTS } from '#services/domain/policy';

/** RFC 9728. Grants are the scopes. */
export function resourceMetadata(origin: string): object {
  return {
    resource: `${origin}/mcp`,
    resource_name: 'toolDrop',
    authorization_servers: [origin],
    scopes_supported: GRANTS,
    bearer_methods_supported: ['header'],
  };
}

/** RFC 8414. The SDK's own is fixed to one issuer, while toolDrop's is whichever of its names was asked. */
export function serverMetadata(origin: string): object {
  return {
    issuer: origin,
    authorization_endpoint: `${origin}/oauth/authorize`,
    token_endpoint: `${origin}/oauth/token`,
    registration_endpoint: `${origin}/oauth/register`,
    revocation_endpoint: `${origin}/oauth/revoke`,
    scopes_supported: GRANTS,
    response_types_supported: ['code'],
    grant_types_supported: ['authorization_code', 'refresh_token'],
    code_challenge_methods_supported: ['S256'],
    token_endpoint_auth_methods_supported: ['none'],
    revocation_endpoint_auth_methods_supported: ['none'],
    client_id_metadata_document_supported: true,
    authorization_response_iss_parameter_supported: true,
  };
}
