// How a sign-in service knows this client: by an id that it issued, by a document, or by registration.
import type { AuthorizationServerMetadata } from "@modelcontextprotocol/client";
import { Failure } from "../../base/failure";
import type { McpOAuthOptions } from "./options";

/** Such an id is the address of a client metadata document. */
export const isDocument = (clientId: string): boolean => /^https?:\/\//i.test(clientId);

export function checkClientId(clientId: string, server: string): void {
  const refuse = (message: string): never => {
    throw new Failure("bad_input", message);
  };
  if (!/^[ -~]*$/.test(clientId))
    refuse(`The client ID for ${server} has a character that no client ID has.`);
  if (!isDocument(clientId)) return;
  const url = URL.canParse(clientId) ? new URL(clientId) : undefined;
  if (
    url?.protocol !== "https:" ||
    url.pathname === "/" ||
    url.username ||
    url.password ||
    url.hash
  )
    refuse(
      `The client metadata document for ${server} needs an https address with a path, and no user name or #, such as https://example.com/client.json.`,
    );
}

/** What to do when the service has not registered this client, and no id stood in. */
export function clientIdNeeded(
  service: AuthorizationServerMetadata,
  { clientId = "", redirectUrl }: McpOAuthOptions,
): Failure {
  const takesDocuments = service.client_id_metadata_document_supported === true;
  const advice = [
    service.registration_endpoint
      ? "Its sign-in service did not let this page register."
      : "Its sign-in service does not register applications by itself.",
    isDocument(clientId) && "It takes no client metadata document either.",
    `Register an application there with the redirect address ${redirectUrl} and enter its client ID.`,
    takesDocuments && "The address of a client metadata document also serves as one.",
  ];
  return new Failure("client_id_needed", advice.filter(Boolean).join(" "));
}
