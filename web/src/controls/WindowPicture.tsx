import type { Picture } from "../gateway/protocol";

export function WindowPicture({ picture }: { picture: Picture }) {
  return (
    <img
      className="window-picture"
      src={`data:image/jpeg;base64,${picture.image}`}
      alt={`Live view of ${picture.title || picture.app}`}
    />
  );
}
