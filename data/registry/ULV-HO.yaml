group: ULV-HO
labels: {en: Housing, fr: Logement}
indicators:
  - code: ULV-HO1
    name: inadequate_housing_share
    labels: {en: Households in slum or makeshift housing, fr: Ménages en habitat précaire}
    definition: >-
      Private households whose dwelling the latest census classes as a slum dwelling or as
      makeshift (shack, hut, tent, kiosk, container or premises not meant for living in), as a
      share of all private households. Durable dwellings that only lack a service or a title do
      not count.
    unit: "%"
    kind: share
    formula: share
    raw:
      share: {unit: "%", about: households in slum or makeshift dwellings}
    tiers: [city, district]
    bounds: [0, 100]
    band: [0, 85]
    note: >-
      Censuses class dwellings differently. The SDG's slum measure is wider: it also counts
      crowding and a lack of services.
    standard: SDG 11.1.1 (component); ISO 37120 housing
    terms:
      en: [slum households, makeshift dwelling, improvised home, inadequate housing]
      fr: [habitat sommaire, bidonville, habitat précaire, baraque]
      ar: [دور الصفيح, السكن البدائي, كوخ أو عشة, السكن غير اللائق]
      pt: [casa improvisada, palhota, habitação precária]
      es: [vivienda precaria, covacha, choza, mediagua]
      vi: [nhà đơn sơ, nhà tạm]
      id: [rumah tangga kumuh]
    tables:
      topic:
        - en: type of dwelling, dwelling type, main dwelling, type of housing unit,
            type of living quarters, type of building, housing type
          fr: type de logement, type d'habitat, type d'habitation, type de construction
          es: tipo de vivienda, clase de vivienda
          pt: tipo de habitação, tipo de domicílio, tipo de alojamento, espécie de domicílio
          ar: نوع المسكن, نوع السكن, نوع الوحدة السكنية
          vi: loại nhà, loại nhà ở, mức độ kiên cố
          id: jenis tempat tinggal, jenis bangunan, jenis rumah
      printed:
        - en: slum households, households in informal dwellings, households living in slums,
            informal dwellings
          fr: ménages en habitat précaire, ménages vivant dans des bidonvilles, habitat sommaire,
            sommaire ou bidonville
          es: hogares en viviendas precarias, hogares en tugurios, viviendas improvisadas
          pt: domicílios em favelas, agregados em habitação precária,
            domicílios em aglomerados subnormais
          ar: نسبة الأسر في السكن الصفيحي, نسبة الأسر في المساكن العشوائية
          vi: tỷ lệ hộ ở nhà tạm, tỷ lệ hộ có nhà đơn sơ
          id: rumah tangga kumuh, persentase rumah tangga kumuh
      numerator:
        add:
          - en: slum, informal dwelling, shack, shanty, jhupri, hut, tent, kiosk, container,
              improvised, makeshift, uncompleted building, living quarters attached to office,
              not intended for habitation
            fr: sommaire, bidonville, baraque, case, hutte, tente, abri de fortune,
              logement rudimentaire, local non destiné à l'habitation
            es: vivienda improvisada, choza, covacha, rancho, casilla, mediagua, carpa, refugio,
              vivienda móvil, local no construido para habitación,
              local no destinado para habitación
            pt: improvisado, casa improvisada, barraca, palhota, cubata, tenda, contentor,
              estrutura degradada ou inacabada
            ar: كوخ, عشة, خيمة, صفيح, سكن صفيحي, براكة, كشك, دكان, مسكن بدائي
            vi: nhà đơn sơ, nhà tạm, lều lán
            id: kumuh, gubuk, tenda, bangunan darurat
      denominator:
        named: [total, households, homes]
      others:
        - remainder
        - en: formal dwelling, separate house, detached, semi-detached, single house, duplex, flat,
            apartment, compound house, town house, bungalow, traditional dwelling, pucca
          fr: villa, appartement, maison, maison marocaine, maison basse, maison à étage, immeuble,
            concession, logement rural
          es: casa, casa independiente, villa, departamento, apartamento, cuarto,
            vivienda en quinta, vecindad
          pt: casa, casa convencional, casa mista, casa básica, vivenda, moradia, apartamento, flat,
            cortiço
          ar: شقة, فيلا, منزل, بيت ريفي, دار, غرفة, عمارة
          vi: kiên cố, bán kiên cố, thiếu kiên cố, chung cư, nhà riêng lẻ
          id: rumah tunggal, rumah deret, rumah susun, apartemen, permanen

  - code: ULV-HO2
    name: electricity_access
    labels: {en: Access to electricity, fr: Accès à l'électricité}
    definition: >-
      Private households connected to the public electricity grid, or whose main source of
      lighting is that grid, as a share of all private households, from the latest census or
      household survey. Private generators, solar kits and batteries do not count.
    unit: "%"
    kind: share
    formula: share
    raw:
      share: {unit: "%", about: households with grid electricity}
    tiers: [city, district]
    bounds: [0, 100]
    band: [10, 100]
    standard: SDG 7.1.1 (related); ISO 37120 energy
    terms:
      en: [access to electricity, electricity (mains), main source of lighting]
      fr: [électricité, taux d'accès à l'électricité, mode d'éclairage]
      ar: [الكهرباء, الاتصال بالشبكة العامة للكهرباء, وسيلة الإضاءة]
      pt: [electricidade, acesso à energia eléctrica, fonte de energia para iluminação]
      es: [energía eléctrica por red pública, cobertura de energía eléctrica]
      vi: [hộ sử dụng điện lưới, điện lưới thắp sáng]
      id: [listrik PLN, sumber penerangan]
    tables:
      topic:
        - en: electricity, electrification, lighting, source of light, electric, power supply
          fr: électricité, éclairage, mode d'éclairage, électrification
          es: electricidad, energía eléctrica, luz eléctrica, alumbrado, servicio eléctrico
          pt: electricidade, eletricidade, energia eléctrica, energia elétrica, iluminação,
            fonte de energia
          ar: الكهرباء, الإضاءة, الإنارة, وسيلة الإضاءة
          vi: thắp sáng, điện lưới, sử dụng điện
          id: listrik, penerangan, sumber penerangan
      printed:
        - en: access to electricity, households with electricity, electrification rate,
            electricity coverage, electricity for lighting, electricity access
          fr: taux d'électrification, accès à l'électricité, ménages électrifiés,
            taux de raccordement à l'électricité
          es: cobertura de energía eléctrica, cobertura eléctrica, acceso a electricidad,
            hogares con electricidad, viviendas con energía eléctrica, VPH_C_ELEC
          pt: acesso à electricidade, acesso à energia elétrica, taxa de electrificação,
            domicílios com energia elétrica
          ar: نسبة الربط بالكهرباء, نسبة الأسر المتصلة بالكهرباء, نسبة الكهربة, نسبة التنوير
          vi: tỷ lệ hộ sử dụng điện lưới, tỷ lệ hộ dùng điện
          id: rasio elektrifikasi, persentase rumah tangga dengan listrik PLN
      numerator:
        named:
          - en: electricity, electric lighting, with electricity, mains electricity,
              electricity mains, electricity from mains, national grid, grid, main grid
            fr: électricité, réseau électrique, électricité du réseau, secteur
            es: electricidad, red pública, red de empresa eléctrica, disponen de energía eléctrica,
              con energía eléctrica, sí tiene alumbrado eléctrico, VPH_C_ELEC
            pt: electricidade, eletricidade, energia eléctrica, energia elétrica, rede pública,
              rede geral, companhia distribuidora
            ar: كهرباء, شبكة عامة, الشبكة العمومية, الشبكة العامة للكهرباء
            vi: điện lưới, điện lưới quốc gia
            id: listrik PLN, PLN
        add:
          - having
          - en: in-house prepaid meter, in-house conventional meter, own meter, shared meter
            fr: compteur individuel, compteur collectif, compteur partagé
            es: con medidor, sin medidor, medidor de uso exclusivo, medidor de uso común
            pt: com medidor, sem medidor, medidor de uso exclusivo, medidor comum
            ar: عداد خاص, عداد مشترك
            vi: công tơ riêng, công tơ chung
            id: listrik PLN dengan meteran, listrik PLN tanpa meteran
      denominator:
        named: [total, households, homes]
      others:
        - lacking
        - remainder
        - en: no electricity, without electricity, no lighting, kerosene, paraffin, gas lamp,
            lantern, tin lamp, candle, solar, solar electricity, generator,
            electricity private generator, electricity community generator, torch, flashlight,
            battery, firewood, other oil
          fr: sans électricité, pétrole, lampe à pétrole, lampe tempête, lampe à gaz,
            lampe rechargeable, bougie, solaire, groupe électrogène, torche, bois
          es: sin electricidad, no disponen de energía eléctrica, no tiene alumbrado eléctrico,
            panel solar, generador, planta eléctrica, vela, queroseno, mechero, lámpara de gas,
            VPH_S_ELEC
          pt: sem electricidade, sem energia elétrica, gerador, placa solar, painel solar, petróleo,
            parafina, querosene, gás, vela, bateria, pilhas, lanterna, lenha, candeeiro
          ar: بدون كهرباء, مولد, مولد كهربائي, طاقة شمسية, كيروسين, بوتاجاز, غاز, شمع, قنديل
          vi: điện máy phát, điện máy nổ, ắc quy, dầu hỏa, đèn dầu, năng lượng mặt trời, khí ga,
            không có điện
          id: listrik non PLN, bukan listrik, petromaks, pelita, obor, tenaga surya, genset
      never:
        - en: cooking, heating, street lighting, consumption, kWh, tariff, schools
          fr: cuisson, chauffage, éclairage public, consommation, kWh, tarif, écoles
          es: cocinar, calefacción, alumbrado público, consumo, kWh, tarifa, escuelas
          pt: cozinhar, aquecimento, iluminação pública, consumo, kWh, tarifa, escolas
          ar: الطهي, الطبخ, التدفئة, الإنارة العمومية, استهلاك, المدارس
          vi: nấu ăn, chiếu sáng công cộng, tiêu thụ, kWh
          id: memasak, penerangan jalan, konsumsi, kWh, daya terpasang

  - code: ULV-HO3
    name: persons_per_room
    labels: {en: People per room, fr: Personnes par pièce}
    definition: >-
      People in private households divided by the habitable rooms that they occupy, as published
      from the latest census. Bedrooms and living rooms count; kitchens, bathrooms and corridors
      do not. Figures per bedroom alone do not count.
    unit: people per room
    kind: ratio
    formula: crowding
    raw:
      crowding: {unit: people per room, about: mean number of people per habitable room}
    tiers: [city, district]
    bounds: [0, 30]
    band: [0.4, 5]
    standard: SDG 11.1.1 (related)
    terms:
      en: [persons per room, room occupancy]
      fr: [nombre moyen de personnes par pièce, taux d'occupation des pièces]
      ar: [معدل التزاحم, متوسط عدد الأفراد في الغرفة]
      pt: [pessoas por divisão, número médio de pessoas por divisão]
      es: [personas por cuarto, promedio de personas por habitación]
      vi: [số người bình quân một phòng, số người trên phòng ở]
      id: [penghuni per ruangan]
    tables:
      printed:
        - en: persons per room, people per room, average number of persons per room,
            occupants per room
          fr: personnes par pièce, nombre moyen de personnes par pièce,
            taux d'occupation des pièces
          es: personas por cuarto, ocupantes por cuarto, promedio de ocupantes por cuarto,
            personas por habitación, PRO_OCUP_C
          pt: pessoas por divisão, moradores por cômodo, pessoas por compartimento
          ar: معدل التزاحم, متوسط عدد الأفراد في الغرفة, فرد لكل غرفة
          vi: số người bình quân một phòng, người/phòng
          id: rata-rata orang per kamar, penghuni per ruangan
      numerator:
        named: [people]
      denominator:
        named:
          - en: total rooms, total number of rooms, habitable rooms
            fr: nombre total de pièces, total des pièces, pièces habitables
            es: total de cuartos, total de habitaciones
            pt: total de divisões, total de cômodos
            ar: جملة الغرف, إجمالي عدد الغرف
            vi: tổng số phòng ở
            id: jumlah seluruh ruangan
      never:
        - en: bedroom, sleeping room, classroom, hotel
          fr: chambre à coucher, salle de classe, hôtel
          es: dormitorio, aula, hotel
          pt: dormitório, quarto de dormir, sala de aula, hotel
          ar: غرف النوم, الفصول, فنادق
          vi: phòng ngủ, phòng học, khách sạn
          id: kamar tidur, ruang kelas, hotel

  - code: ULV-HO4
    name: owner_occupancy
    labels: {en: Owner-occupiers, fr: Ménages propriétaires}
    definition: >-
      Private households in which a member owns or co-owns the dwelling that they live in, paid
      off or not and with or without a title, as a share of all private households, from the
      latest census. Tenants and those housed free by relatives or employers do not count as
      owners.
    unit: "%"
    kind: share
    formula: share
    raw:
      share: {unit: "%", about: households that own their dwelling}
    tiers: [city, district]
    bounds: [0, 100]
    band: [10, 98]
    standard: ISO 37120 housing
    terms:
      en: [owner occupied, tenure of dwelling]
      fr: [propriétaire, statut d'occupation du logement]
      ar: [نوع حيازة المسكن, ملك أو تمليك, صفة حيازة المسكن]
      pt: [casa própria, regime de propriedade da habitação]
      es: [vivienda propia, tenencia de la vivienda]
      vi: [nhà riêng của hộ, hình thức sở hữu nhà ở]
      id: [rumah milik sendiri, status kepemilikan bangunan tempat tinggal]
    tables:
      topic:
        - en: tenure, tenancy, ownership, residential status, holding arrangement, occupancy status
          fr: statut d'occupation, mode d'occupation, propriétaires
          es: tenencia, régimen de tenencia, propiedad de la vivienda
          pt: condição de ocupação, regime de propriedade, regime de ocupação, forma de ocupação
          ar: حيازة المسكن, نوع الحيازة, صفة الحيازة, ملكية المسكن
          vi: sở hữu nhà, hình thức sở hữu, tình trạng sở hữu
          id: status kepemilikan, status penguasaan bangunan, kepemilikan rumah
      printed:
        - en: home ownership rate, owner-occupancy rate, owner-occupied households,
            households that own their dwelling, households owning their home
          fr: taux de propriétaires, part des ménages propriétaires, ménages propriétaires
          es: hogares con vivienda propia, porcentaje de viviendas propias, hogares propietarios
          pt: domicílios próprios, agregados com casa própria
          ar: نسبة تملك المساكن, نسبة الأسر المالكة لمسكنها
          vi: tỷ lệ hộ sở hữu nhà ở
          id: rumah tangga dengan rumah milik sendiri, menempati rumah milik sendiri
      numerator:
        named:
          - en: owned, owner, owner occupied, own house
            fr: propriétaire, propriétaire ou copropriétaire
            es: propia, propietario, vivienda propia
            pt: próprio, própria, proprietário, próprio de algum morador
            ar: ملك, مملوك, مالك
            vi: nhà riêng, nhà của hộ, sở hữu của hộ
            id: milik sendiri
        add:
          - en: owned and fully paid off, owned but not yet paid off, owned with mortgage,
              owned by household member, being purchased, purchased, constructed, inherited
            fr: propriétaire avec titre, propriétaire sans titre, copropriétaire,
              accédant à la propriété, location-vente
            es: propia y totalmente pagada, propia y la está pagando, propia pagada,
              propia pagándose, propia hipotecada, propia con título, propia sin título,
              propia regalada, propia heredada, propia donada
            pt: próprio já pago, próprio já quitado, próprio ainda pagando, próprio em aquisição,
              autoconstrução, comprada, herdada
            ar: تمليك, ملك مشترك, ملك بقرض, ورث
            vi: đã trả hết, đang trả góp, thừa kế
            id: milik sendiri lunas, milik sendiri kredit, warisan
      denominator:
        named: [total, households, homes]
      others:
        - remainder
        - en: rented, renting, tenant, rent free, occupied rent-free, provided, perching, squatting,
            caretaker, employer, relative not a household member, other private individual,
            government owned
          fr: locataire, colocataire, sous-locataire, logé gratuitement, logé par l'employeur,
            logé par un parent, logement de fonction
          es: alquilada, arrendada, rentada, arriendo, inquilino, prestada, cedida, anticresis,
            por servicios, usufructo, ocupante de hecho
          pt: alugado, alugada, arrendada, cedido, cedida, emprestada
          ar: إيجار, إيجار قديم, إيجار جديد, مستأجر, مكتري, ميزة عينية, هبة, مجاني, سكن وظيفي
          vi: nhà thuê, thuê mượn, nhà mượn, ở nhờ, nhà tập thể
          id: kontrak, sewa, bebas sewa, dinas, menumpang
      never:
        - en: assets, livestock, agricultural land, mobile phone, vehicle, sex of owner,
            establishments
          fr: équipements, bétail, terres agricoles, téléphone, véhicule, établissements
          es: bienes, ganado, tenencia de la tierra, celular, vehículo, establecimientos
          pt: bens, gado, terras agrícolas, telefone, veículo, estabelecimentos
          ar: الأجهزة, الماشية, الأراضي الزراعية, الهاتف, المنشآت
          vi: đất nông nghiệp, điện thoại, doanh nghiệp
          id: aset, ternak, lahan pertanian, telepon, kendaraan

  - code: ULV-HO5
    name: vacant_dwelling_share
    labels: {en: Vacant dwellings, fr: Logements vacants}
    definition: >-
      Finished dwellings with no usual resident that are not second or seasonal homes, as a share
      of all finished private dwellings in the same census. Dwellings under construction and
      collective quarters are left out of both.
    unit: "%"
    kind: share
    formula: 100 * vacant / dwellings
    raw:
      vacant: {unit: dwellings, about: finished dwellings that stand vacant}
      dwellings: {unit: dwellings, about: all finished private dwellings}
    tiers: [city, district]
    bounds: [0, 100]
    band: [0, 80]
    standard: ISO 37120 housing
    terms:
      en: [vacant dwellings, unoccupied dwelling units]
      fr: [logements vacants, parc de logements]
      ar: [المساكن الشاغرة, الوحدات السكنية الخالية]
      pt: [habitações desocupadas, casas vagas]
      es: [viviendas desocupadas, condición de ocupación de la vivienda]
      vi: [nhà ở bỏ trống, nhà không có người ở]
      id: [rumah kosong, rumah tidak dihuni]
    tables:
      topic:
        - en: dwellings, dwelling units, housing units, houses, census houses, occupancy status,
            living quarters
          fr: logements, parc de logements, occupation des logements
          es: viviendas, condición de ocupación, condición de habitación, TVIVPAR, VIVPAR_DES
          pt: domicílios, alojamentos, habitações, forma de ocupação
          ar: المساكن, الوحدات السكنية, حالة الإشغال, الحظيرة السكنية
          vi: nhà ở, căn hộ, tình trạng sử dụng nhà
          id: rumah, tempat tinggal, status hunian
      printed:
        - en: vacancy rate, housing vacancy rate, share of vacant dwellings
          fr: taux de vacance, part des logements vacants
          es: porcentaje de viviendas desocupadas, porcentaje de viviendas deshabitadas,
            tasa de viviendas vacías
          pt: taxa de vacância, percentual de domicílios vagos, proporção de alojamentos vagos
          ar: نسبة المساكن الشاغرة, نسبة الوحدات الخالية
          vi: tỷ lệ nhà bỏ trống
          id: persentase rumah kosong
      numerator:
        raw: vacant
        named:
          - en: vacant, vacant dwellings, unoccupied, unoccupied dwellings, empty
            fr: vacants, logements vacants, inoccupés, vides
            es: desocupada, viviendas desocupadas, deshabitadas, viviendas deshabitadas, vacías,
              VIVPAR_DES
            pt: vago, vagos, não ocupado vago, desocupados, devolutos
            ar: شاغرة, خالية, خالي, المساكن الشاغرة, فارغة
            vi: bỏ trống, không có người ở, nhà trống
            id: kosong, rumah kosong, tidak dihuni
        add:
          - en: for rent, for sale, abandoned
            fr: à louer, à vendre, abandonnés
            es: en alquiler o venta, abandonada, abandonada o cerrada
            pt: para venda, para arrendamento, para alugar, abandonado
            ar: معدة للبيع, معدة للإيجار, مهجورة
            vi: chờ bán, chờ cho thuê, bỏ hoang
            id: untuk dijual, untuk disewakan, terbengkalai
      denominator:
        raw: dwellings
        named:
          - total
          - en: total dwellings, all dwellings, private dwellings, total housing units,
              housing stock, dwelling units
            fr: total des logements, ensemble des logements, parc de logements, nombre de logements
            es: total de viviendas, viviendas particulares, total de viviendas particulares,
              TVIVPAR
            pt: total de domicílios, domicílios particulares permanentes, alojamentos familiares,
              total de alojamentos
            ar: إجمالي المساكن, جملة الوحدات السكنية, مجموع المساكن, عدد المساكن
            vi: tổng số nhà ở, tổng số căn hộ
            id: jumlah rumah, jumlah bangunan tempat tinggal
        less:
          - en: under construction, uncompleted, collective living quarters, collective dwellings
            fr: en construction, inachevés, logements collectifs
            es: en construcción, viviendas colectivas, colectiva
            pt: em construção, domicílios coletivos, alojamentos colectivos
            ar: تحت التشييد, قيد الإنشاء, في طور البناء, مساكن جماعية
            vi: đang xây dựng, nhà tập thể
            id: sedang dibangun, tempat tinggal khusus
      others:
        - remainder
        - en: occupied, occupied dwellings, occupants absent, seasonal, seasonally vacant,
            holiday home, second home
          fr: occupés, habités, résidences principales, résidences secondaires, saisonniers,
            logements occasionnels
          es: ocupada, habitadas, con personas presentes, con personas ausentes, uso temporal,
            de temporada, temporal o vacacional, uso ocasional, VIVPAR_HAB, VIVPAR_UT
          pt: ocupado, residência habitual, uso ocasional, não ocupado uso ocasional,
            residência secundária, uso sazonal
          ar: مشغولة, مأهولة, مسكونة, ثانوية, موسمية, مغلق لوجود مسكن آخر
          vi: có người ở, đang sử dụng, nhà nghỉ dưỡng
          id: dihuni, berpenghuni, musiman
      never:
        - en: labour force, hotel, beds, offices
          fr: population active, hôtel, lits, bureaux
          es: población económicamente activa, población desocupada, hotel, camas, oficinas
          pt: força de trabalho, pessoas desocupadas, hotel, leitos, escritórios
          ar: قوة العمل, فنادق, مكاتب
          vi: lao động, khách sạn, văn phòng
          id: angkatan kerja, hotel, kantor

  - code: ULV-HO6
    name: clean_cooking
    labels: {en: Clean cooking fuel, fr: Combustibles de cuisson propres}
    definition: >-
      Private households that cook mainly with bottled or piped gas, biogas or electricity, as a
      share of all private households, from the latest census or household survey. Wood, charcoal,
      coal, dung and kerosene do not count.
    unit: "%"
    kind: share
    formula: share
    raw:
      share: {unit: "%", about: households that cook mainly with gas or electricity}
    tiers: [city, district]
    bounds: [0, 100]
    band: [1, 100]
    standard: SDG 7.1.2 (by household)
    terms:
      en: [main cooking fuel, clean cooking fuel]
      fr: [combustible de cuisson, mode de cuisson]
      ar: [وقود الطهي, الطاقة المستعملة في الطبخ]
      pt: [combustível para cozinhar, fonte de energia para cozinhar]
      es: [combustible para cocinar, energía para cocinar]
      vi: [nhiên liệu chính để nấu ăn, nhiên liệu đun nấu]
      id: [bahan bakar utama memasak, elpiji]
    tables:
      topic:
        - en: cooking, cooking fuel, fuel used for cooking, LPG
          fr: cuisson, combustible, mode de cuisson
          es: cocinar, combustible para cocinar, cocción, GLP
          pt: cozinhar, combustível para cozinhar, preparação de alimentos, GLP
          ar: الطهي, الطبخ, وقود الطهي
          vi: nấu ăn, đun nấu, nhiên liệu nấu ăn
          id: memasak, bahan bakar memasak
      printed:
        - en: clean cooking, clean fuels for cooking, clean cooking fuel,
            clean fuels and technologies for cooking
          fr: combustibles propres pour la cuisson, cuisson propre
          es: combustibles limpios para cocinar, cocción limpia
          pt: combustíveis limpos para cozinhar, cozinha limpa
          ar: وقود نظيف للطهي, الطهي النظيف
          vi: nhiên liệu sạch để nấu ăn
          id: bahan bakar bersih untuk memasak
      numerator:
        add:
          - en: gas, LPG, PNG, liquefied petroleum gas, natural gas, sui gas, supply gas, biogas,
              bio-gas, electricity
            fr: gaz, gaz butane, GPL, gaz naturel, biogaz, électricité
            es: gas, gas licuado, GLP, gas de tanque, gas en cilindro, gas en garrafa, gas de red,
              gas natural, gas centralizado, biogás, electricidad, energía eléctrica
            pt: gás, gás de botijão, gás butano, gás encanado, gás natural, biogás, electricidade,
              energia elétrica
            ar: غاز, بوتاجاز, غاز طبيعي, أسطوانة غاز, غاز حيوي, كهرباء
            vi: khí ga, gas, bếp ga, biogas, điện
            id: elpiji, LPG, gas kota, biogas, bluegaz, listrik
      denominator:
        named: [total, households, homes]
      others:
        - remainder
        - en: wood, firewood, charcoal, coal, kerosene, paraffin, dung, cowdung, animal waste,
            crop residue, straw, sawdust, solar, none, no cooking
          fr: bois, charbon, charbon de bois, pétrole, bouse, résidus agricoles, ne cuisine pas
          es: leña, carbón, queroseno, kerosene, bosta, estiércol, residuos agrícolas, no cocina
          pt: lenha, carvão, petróleo, querosene, fezes de animais, não cozinha
          ar: حطب, خشب, فحم, كيروسين, روث, مخلفات زراعية
          vi: củi, than, dầu hỏa, rơm rạ, không nấu ăn
          id: kayu bakar, arang, briket, minyak tanah, tidak memasak
      never:
        - en: lighting, heating, price
          fr: éclairage, chauffage, prix
          es: alumbrado, calefacción, precio
          pt: iluminação, aquecimento, preço
          ar: الإضاءة, التدفئة, سعر
          vi: thắp sáng, sưởi ấm
          id: penerangan, harga
