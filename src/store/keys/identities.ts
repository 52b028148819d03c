/** The name that a value is sealed under. It is that of its row, so it opens in no other. */
export const identityOf = {
  /** It holds the version, so a sealed page moves into history as it is. */
  page: (key: number, version: number) => `page/${key}/${version}`,
  proposal: (id: string) => `proposal/${id}`,
  partition: (name: string) => `partition/${name}`,
  profile: (namespace: string) => `profile/${namespace}`,
  profileSchema: (namespace: string) => `profile-schema/${namespace}`,
  profileChange: (position: number) => `profile-change/${position}`,
  chatEndpoint: () => 'chat-endpoint',
  connection: (id: string) => `connection/${id}`,
  credentials: (connection: string) => `connection-credentials/${connection}`,
  provider: (id: string) => `provider/${id}`,
  file: (id: string) => `file/${id}`,
  fileChunk: (file: string, position: number) => `file/${file}/${position}`,
  segment: (format: number, { after, last }: { after: number; last: number }) =>
    `segment/${format}/${after}/${last}`,
  vectors: (model: string) => `vectors/${model}`,
};
