// A ZIP of uncompressed files. A browser has no way of its own to make one.

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  for (let bit = 0; bit < 8; bit++) byte = byte & 1 ? 0xedb88320 ^ (byte >>> 1) : byte >>> 1;
  return byte;
});
const UTF8_NAMES = 0x800;

const crc32 = (bytes) => ~bytes.reduce((crc, byte) => CRC_TABLE[(crc ^ byte) & 255] ^ (crc >>> 8), -1);
const u16 = (...numbers) => numbers.flatMap((number) => [number & 255, (number >>> 8) & 255]);
const u32 = (...numbers) => numbers.flatMap((number) => u16(number, number >>> 16));

/** `files` are pairs of a name and a text. */
function zipOf(files) {
  const [bodies, directory, now] = [[], [], new Date()];
  const time = (now.getHours() << 11) | (now.getMinutes() << 5);
  const date = ((now.getFullYear() - 1980) << 9) | ((now.getMonth() + 1) << 5) | now.getDate();
  let offset = 0;
  for (const [name, content] of files.map((file) => file.map((text) => new TextEncoder().encode(text)))) {
    const facts = [...u16(20, UTF8_NAMES, 0, time, date), ...u32(crc32(content), content.length, content.length), ...u16(name.length, 0)];
    const header = Uint8Array.of(...u32(0x04034b50), ...facts, ...name);
    directory.push(Uint8Array.of(...u32(0x02014b50), ...u16(0x314), ...facts, ...u16(0, 0, 0), ...u32(0o100644 << 16, offset), ...name));
    bodies.push(header, content);
    offset += header.length + content.length;
  }
  const end = [...u32(0x06054b50), ...u16(0, 0, files.length, files.length), ...u32(sum(directory.map(({ length }) => length)), offset), ...u16(0)];
  return new Blob([...bodies, ...directory, Uint8Array.from(end)], { type: "application/zip" });
}
